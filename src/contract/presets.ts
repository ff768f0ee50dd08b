// The contracts that `efg init` starts from.
import careful from "../../contracts/careful.json" with { type: "json" };
import noLocalInstall from "../../contracts/no-local-install.json" with { type: "json" };
import readOnly from "../../contracts/read-only.json" with { type: "json" };
import { type ContractFields, PLACEHOLDER } from "./bind.ts";
import { type ListName, listsOf } from "./contract.ts";

export const PRESETS = {
  careful: { summary: "ask before publishing, losing work and other risks that you did not ask for", fields: careful },
  "no-local-install": { summary: "never install packages or tools", fields: noLocalInstall },
  "read-only": { summary: "change nothing outside the temp folder", fields: readOnly },
};

export type PresetName = keyof typeof PRESETS;

/** What `efg rule add` starts from when there is no contract. */
export const NO_LIMITS = {
  objective: careful.objective,
  primary_object: careful.primary_object,
  delivery_surface: careful.delivery_surface,
};

/** The limits of all the presets together. */
export function combinePresets(names: PresetName[]): ContractFields {
  const all = [...new Set(names)].map((name) => PRESETS[name].fields as ContractFields);
  const union = <Entry>(pick: (fields: ContractFields) => Entry[]) => [
    ...new Map(all.flatMap(pick).map((entry) => [JSON.stringify(entry), entry])).values(),
  ];
  const list = (name: ListName) => union((fields) => listsOf(fields)[name]);
  return {
    ...NO_LIMITS,
    delivery_surface: union((fields) => fields.delivery_surface),
    scope: { include: list("include"), exclude: list("exclude") },
    must_and_must_not: { must: list("must"), must_not: list("must_not") },
    authorization: { allowed: list("allowed"), requires_user: list("requires_user"), forbidden: list("forbidden") },
    completion_evidence: union((fields) => fields.completion_evidence),
  };
}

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
