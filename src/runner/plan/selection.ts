// Which cases a run takes, under which conditions, and in which order.
import { suggest } from "../../formats/suggestion.ts";
import { UserError } from "../../formats/user-error.ts";
import type { Case } from "../cases/case-format.ts";
import { firstRepeated } from "../cases/load-case.ts";
import type { Condition } from "../condition.ts";
import { digestOf } from "../digest.ts";
import type { Route, Shard } from "../results/run-format.ts";
import type { Settings } from "../settings/flags.ts";
import type { Arm, Plan } from "./plan.ts";

/** A trial that is yet to run. */
export interface Slot {
  arm: Arm;
  /** From 1, within the arm. */
  number: number;
  /** From 1, within the run. */
  position: number;
}

export function conditionsOf({ guard, skill, condition }: Settings): Condition[] {
  if (condition !== undefined && guard.length > 0) throw new UserError("Give --guard or --condition, not both.");
  const modes: Condition["guard"][] = guard.length > 0 ? guard : [condition === "enforced" ? "balanced" : "off"];
  const skillStates: Condition["skill"][] = skill.length > 0 ? skill : ["with"];
  return modes.flatMap((mode) => skillStates.map((state) => ({ guard: mode, skill: state })));
}

export function selectCases(
  suite: Case[],
  settings: Settings,
  candidate: Route | undefined,
): { cases: Case[]; shard: Shard | undefined } {
  const ids = suite.map(({ id }) => id);
  const repeated = firstRepeated(ids);
  if (repeated !== undefined) {
    const files = suite.filter(({ id }) => id === repeated).flatMap(({ sources }) => sources.slice(-1));
    throw new UserError(`Two cases have the id "${repeated}". ${files.join(" and ")}`.trim());
  }
  const { "case-id": wanted, shard } = settings;
  const unknown = wanted.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new UserError(`--case-id: there is no case "${unknown}". ${suggest(unknown, ids)}`);
  const cases = suite.filter(({ id }) => wanted.length === 0 || wanted.includes(id));
  if (shard === undefined) return { cases, shard };
  // By id, so that every machine of a matrix splits the suite alike.
  const sorted = cases.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  // A matrix may also vary the model or the conditions, and a shard of one must not stand in for that of another.
  const manner = { candidate: { ...candidate, details: undefined }, conditions: conditionsOf(settings) };
  return {
    cases: sorted.filter((_, index) => index % shard.count === shard.index - 1),
    shard: { ...shard, suiteDigest: digestOf({ ids: sorted.map(({ id }) => id), ...manner }) },
  };
}

/** Round by round, and every other round backwards, so that drift in a host or model favours no condition. */
export function schedule({ arms, settings }: Plan): Slot[] {
  const rounds = Array.from({ length: settings.trials }, (_, round) =>
    (round % 2 === 0 ? arms : arms.toReversed()).map((arm) => ({ arm, number: round + 1 })),
  );
  return rounds.flat().map((slot, index) => ({ ...slot, position: index + 1 }));
}
