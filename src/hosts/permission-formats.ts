// The hosts whose permissions `efg contract import` reads. The descriptors leave them out, as no hook needs them.
import { permissions as claude } from "./claude/permissions.ts";
import { permissions as codex } from "./codex/permissions.ts";
import { hostNamed } from "./hosts.ts";

export const PERMISSION_FORMATS = [
  { host: hostNamed("claude"), format: claude },
  { host: hostNamed("codex"), format: codex },
];
