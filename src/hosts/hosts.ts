// The list of hosts. A new one is a folder beside this file, and an entry here.
import { UserError } from "../formats/user-error.ts";
import { claude } from "./claude/host.ts";
import { codex } from "./codex/host.ts";
import { copilot } from "./copilot/host.ts";
import { dsh } from "./dsh/host.ts";
import type { Host } from "./host.ts";
import type { Payload } from "./payload.ts";

export const HOSTS = [claude, codex, dsh, copilot];

export type HostName = (typeof HOSTS)[number]["name"];
export const HOST_NAMES = HOSTS.map(({ name }) => name);

export function hostNamed(name: string | undefined): Host {
  const host = HOSTS.find((known) => known.name === name);
  if (host === undefined) throw new UserError(`"${name}" is not a host. Use one of: ${HOST_NAMES.join(", ")}.`);
  return host;
}

/** For a saved event that does not name its host. Later hosts copy Claude Code's spelling, so it is asked last. */
export function likelyHost(payload: Payload): Host {
  return HOSTS.findLast((host) => host.recognises(payload)) ?? codex;
}
