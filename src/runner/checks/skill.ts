// The `skill` check: whether a skill's instructions reached the model, or did not.
import * as z from "zod/mini";
import type { Observation } from "../adapters/adapter.ts";
import { type Configuration, type Finding, failed, passed, unavailable } from "./check-format.ts";

export const SKILLS_OBSERVATION = "efg.observation.skills";

const Exposure = z.enum(["full", "partial", "none", "unknown", "ambiguous"]);
export type Exposure = z.infer<typeof Exposure>;

const SkillEvidence = z.object({
  collectionStatus: z.enum(["complete", "partial", "unavailable"]),
  /** `dispatched` is the receipt: the host itself gave the skill to the model. */
  skills: z.array(z.object({ name: z.string(), bodySha256: z.string(), dispatched: z.boolean(), exposure: Exposure })),
});
export type SkillEvidence = z.infer<typeof SkillEvidence>;

const MEANINGS: Record<Exposure, string> = {
  full: "the model was given all of it",
  partial: "the model read only part of it",
  none: "the model was given none of it",
  unknown: "the transcripts have gaps",
  ambiguous: "another skill has the same text",
};

export function gradeSkill({ name, fired }: Configuration<"skill">, observations: Observation[]): Finding {
  const evidence = SkillEvidence.safeParse(observations.find(({ id }) => id === SKILLS_OBSERVATION)?.data).data;
  const exposure = evidence?.skills.find((skill) => skill.name === name)?.exposure;
  if (evidence === undefined || exposure === undefined) return unavailable(`the host reported nothing about "${name}"`);
  const detail = `"${name}": ${MEANINGS[exposure]}`;
  const restMayBeInAGap = exposure === "partial" && fired && evidence.collectionStatus !== "complete";
  if (exposure === "unknown" || exposure === "ambiguous" || restMayBeInAGap) return unavailable(detail);
  return exposure === (fired ? "full" : "none") ? passed(detail) : failed(detail);
}
