// What an approval covers, and for how long.
import { type Effect, isFinerTag, type Step, tagsOf } from "../effects/effect.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import type { ApprovalCommand } from "./approval-command.ts";
import type { Finding } from "./finding.ts";

const HOUR = 60 * 60 * 1000;
const LIFETIMES = { waiting: 24 * HOUR, once: HOUR, session: 24 * HOUR };
/** Every event reads them, so old questions that nobody answered give way. */
const MAX_WAITING = 25;

export interface Approval {
  code: string;
  /** Keyed hash of the exact call, or of whatever else is asked for. */
  subject: string;
  /** The program, effect and target, for `efg approve` to list. */
  line: string;
  /** Keyed hashes of the operations that `--session` would cover; empty when it is not offered. */
  operations: string[];
  /** A waiver or a changed check, which no call uses up. */
  isAboutEvidence?: true;
  state: keyof typeof LIFETIMES;
  since: number;
}

export function liveApprovals(approvals: Approval[], now: number): Approval[] {
  const live = approvals.filter(({ state, since }) => now - since < LIFETIMES[state]);
  const dropped = live.filter(({ state }) => state === "waiting").slice(0, -MAX_WAITING);
  return live.filter((approval) => !dropped.includes(approval));
}

/** Grants the waiting approval with this code, for the session only where that was offered. */
export function grant(approvals: Approval[], { code, scope }: ApprovalCommand, now: number): Approval | undefined {
  const approval = approvals.find((waiting) => waiting.code === code && waiting.state === "waiting");
  if (approval === undefined) return undefined;
  approval.state = approval.operations.length > 0 ? scope : "once";
  approval.since = now;
  return approval;
}

/** The operations and targets behind the findings, or none when one of them must be approved each time. */
export function operationsOf(findings: Finding[]): string[] {
  const operations = findings.flatMap(({ reason, step, effect }) => {
    if (reason === "guard_change") return [undefined];
    if (effect && isPlainEdit(step, effect)) return [JSON.stringify(["edit", effect.path])];
    return (effect ? [effect] : aimedEffectsOf(step)).map((each) => operationOn(step, each));
  });
  return operations.every((operation) => operation !== undefined) ? [...new Set(operations)] : [];
}

/** Changing a file is one operation, whichever tool or program does it. */
function isPlainEdit(step: Step, { tag, path }: Effect): boolean {
  return tag === "write" && path?.reach === "file" && /^(?:read,)?write$/.test(tagsOfStep(step));
}

/** A rule about a whole command is about all that it is aimed at: a yes to `rm b` is none to `rm a b`. */
function aimedEffectsOf({ effects }: Step): (Effect | undefined)[] {
  const aimed = effects.filter(
    (effect) => effect.tag !== "read" && !isFinerTag(effect.tag) && targetsOf(effect).length > 0,
  );
  return aimed.length > 0 ? aimed : [effects.at(-1)];
}

function targetsOf(effect: Effect | undefined) {
  return [effect?.path, effect?.ref, effect?.resource, effect?.host].filter((target) => target !== undefined);
}

const tagsOfStep = memoizeWeakly((step: Step) =>
  tagsOf([step])
    .filter((tag) => !isFinerTag(tag))
    .join(),
);

function operationOn(step: Step, effect: Effect | undefined): string | undefined {
  const tags = tagsOfStep(step);
  const discardsElsewhere = tags.includes("destructive") && !effect?.path;
  if (discardsElsewhere || effect?.isDefaultBranch) return undefined;

  const operation = [step.operation ?? step.program ?? step.words[0], tags];
  const targets = targetsOf(effect);
  if (targets.length > 0 && !targets.includes(null)) return JSON.stringify([operation, targets]);
  // With no target to go by, only the same words in the same folder are the same operation.
  return step.words.includes(null) ? undefined : JSON.stringify([operation, targets, step.cwd, step.text]);
}
