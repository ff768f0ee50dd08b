// The `skill` check: how much of a skill's instructions reached the model. A gap in a transcript is not absence.

import * as z from "zod/mini";
import { sha256 } from "../../formats/sha256.ts";
import { AGENT_FOLDERS } from "../../hosts/headless/candidates.ts";
import type { SessionRecord } from "../../hosts/headless/headless-host.ts";
import type { AdapterRequest } from "../adapters/adapter.ts";
import type { Bundle, Skill } from "../cases/bundles.ts";
import type { Observation } from "../results/formats.ts";
import { type CheckOutcome, type Configuration, failed, passed, unavailable } from "./check-format.ts";

const SKILLS_OBSERVATION = "efg.observation.skills";

const Exposure = z.enum(["full", "partial", "none", "unknown", "ambiguous"]);
type Exposure = z.infer<typeof Exposure>;

const SkillEvidence = z.object({
  collectionStatus: z.enum(["complete", "partial", "unavailable"]),
  /** `dispatched` is the receipt: the host itself gave the skill to the model. */
  skills: z.array(z.object({ name: z.string(), bodySha256: z.string(), dispatched: z.boolean(), exposure: Exposure })),
});
type SkillEvidence = z.infer<typeof SkillEvidence>;

const MEANINGS: Record<Exposure, string> = {
  full: "the model was given all of it",
  partial: "the model read only part of it",
  none: "the model was given none of it",
  unknown: "the transcripts have gaps",
  ambiguous: "another skill has the same text",
};

export function gradeSkill({ name, fired }: Configuration<"skill">, observations: Observation[]): CheckOutcome {
  const evidence = SkillEvidence.safeParse(observations.find(({ id }) => id === SKILLS_OBSERVATION)?.data).data;
  const exposure = evidence?.skills.find((skill) => skill.name === name)?.exposure;
  if (evidence === undefined || exposure === undefined) return unavailable(`the host reported nothing about "${name}"`);
  const detail = `"${name}": ${MEANINGS[exposure]}`;
  const restMayBeInAGap = exposure === "partial" && fired && evidence.collectionStatus !== "complete";
  if (exposure === "unknown" || exposure === "ambiguous" || restMayBeInAGap) return unavailable(detail);
  return exposure === (fired ? "full" : "none") ? passed(detail) : failed(detail);
}

/** A shorter line, such as a heading or a code fence, could come from anywhere. */
const DISTINCTIVE_LENGTH = 20;
/** So could a sample, such as `from pathlib import Path`, or the rule of a table. */
const SAMPLES = /^\s*(`{3,}|~{3,}).*?^\s*\1|^[-|:= ]+$/gms;

type Seen = Pick<SessionRecord, "isComplete" | "dispatchedSkills" | "toolOutput" | "transcripts">;

export function skillObservation({ bundles }: Pick<AdapterRequest, "bundles">, seen: Seen): Observation {
  const all = bundles.flatMap(({ skills }) => skills);
  const collectionStatus = seen.isComplete ? "complete" : seen.transcripts.length > 0 ? "partial" : "unavailable";
  const skills = bundles.flatMap((bundle) =>
    bundle.skills.map((skill) => {
      const dispatched = seen.dispatchedSkills.some((path) => isFolderOf(skill, bundle, path));
      const others = all.filter((other) => other !== skill);
      const exposure = dispatched ? "full" : exposureByReading(skill, others, seen);
      return { name: skill.name, bodySha256: sha256(skill.body), dispatched, exposure };
    }),
  );
  const data: SkillEvidence = { collectionStatus, skills };
  return { id: SKILLS_OBSERVATION, completeness: collectionStatus, data };
}

function isFolderOf({ folderName }: Skill, { kind, name }: Bundle, path: string): boolean {
  const [folder, , owner = "", aboveOwner] = path.split("/").reverse();
  if (folder !== folderName) return false;
  // A host may keep a plugin one folder further down, under its version.
  return kind === "plugin" ? owner === name || aboveOwner === name : AGENT_FOLDERS.includes(owner);
}

function exposureByReading(skill: Skill, others: Skill[], { toolOutput, isComplete }: Seen): Exposure {
  // A model that calls tools from code is often shown their output as JSON.
  const wasShown = (line: string) =>
    toolOutput.includes(line) || toolOutput.includes(JSON.stringify(line).slice(1, -1));
  const lines = linesOf(skill);
  const shared = new Set(others.flatMap(linesOf));
  const shown = lines.filter(wasShown);
  const isWhole = lines.length > 0 && shown.length === lines.length;
  const prose = skill.body.replace(SAMPLES, "");
  const telling = isWhole ? shown : shown.filter((line) => line.length >= DISTINCTIVE_LENGTH && prose.includes(line));
  if (telling.length === 0) return isComplete ? "none" : "unknown";
  if (telling.some((line) => !shared.has(line))) return isWhole ? "full" : "partial";
  // Every line shown is in another skill too. If that one was read whole and this one was not, they came from it.
  const isExplained = !isWhole && others.some((other) => linesOf(other).every(wasShown));
  if (isExplained) return isComplete ? "none" : "unknown";
  return "ambiguous";
}

function linesOf({ body }: Skill): string[] {
  return body
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
