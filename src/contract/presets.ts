// The contracts that `efg init` starts from.
import careful from "../../contracts/careful.json" with { type: "json" };
import noLocalInstall from "../../contracts/no-local-install.json" with { type: "json" };
import readOnly from "../../contracts/read-only.json" with { type: "json" };
import { PLACEHOLDER } from "./bind.ts";

export const PRESETS = {
  careful: { summary: "ask before publishing, external changes and destructive commands", fields: careful },
  "no-local-install": { summary: "never install packages or tools", fields: noLocalInstall },
  "read-only": { summary: "change nothing outside the temp folder", fields: readOnly },
};

export type PresetName = keyof typeof PRESETS;

/** Invalid until a person has filled it in. */
export const TEMPLATE = {
  objective: `${PLACEHOLDER}: what you want done`,
  primary_object: `${PLACEHOLDER}: the thing that the work is about`,
  delivery_surface: ["This workspace"],
  scope: { include: [], exclude: [] },
  must_and_must_not: { must: [], must_not: [] },
  authorization: { allowed: [], requires_user: [], forbidden: [] },
  completion_evidence: [{ requirement: "evidence:test", acceptable_sources: ["test"] }],
};
