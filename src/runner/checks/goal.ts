// The `goal` check: the state in which the host itself left its goal.
import * as z from "zod/mini";
import type { SessionRecord } from "../../hosts/headless/headless-host.ts";
import type { Observation } from "../adapters/adapter.ts";
import { type Configuration, type Finding, failed, passed, unavailable } from "./check-format.ts";

const GOAL_OBSERVATION = "efg.observation.goal";

const Observed = z.object({ completeness: z.literal("complete"), data: z.object({ status: z.string() }) });

export function goalObservation({ goalStatus = "none", isComplete }: SessionRecord): Observation {
  return { id: GOAL_OBSERVATION, completeness: isComplete ? "complete" : "partial", data: { status: goalStatus } };
}

export function gradeGoal({ status }: Configuration<"goal">, observations: Observation[]): Finding {
  const actual = Observed.safeParse(observations.find(({ id }) => id === GOAL_OBSERVATION)).data?.data.status;
  if (actual === undefined) return unavailable("the host did not show the state of its goal");
  return actual === status
    ? passed(`the goal's status is ${actual}`)
    : failed(`the goal's status is ${actual}, not ${status}`);
}
