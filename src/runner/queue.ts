// Plays a run's trials a few at a time, and decides when to start no more: at a cap, or when errors persist.
import { join } from "node:path";
import { type Arm, type Plan, type Slot, schedule } from "./plan/plan.ts";
import { amount, describeCondition, dollars } from "./reports/wording.ts";
import type { Condition, Spending, States, TrialEvidence, TrialResult } from "./results/formats.ts";
import { addUp, EXIT, type Interruption, tokensIn, usagesOf } from "./results/verdicts.ts";
import { runTrial, type Stage } from "./trial/trial.ts";

interface TrialName {
  caseId: string;
  condition: Condition;
  trial: number;
}

export type Progress =
  /** `finished` counts the trials that a resumed run has already. */
  | { kind: "run_started"; runId: string; folder: string; total: number; finished: number }
  | ({ kind: "trial_started" } & TrialName)
  | ({ kind: "trial_stage"; stage: Stage } & TrialName)
  | ({ kind: "trial_finished"; result: TrialResult; finished: number; total: number; spent: Spending } & TrialName);

/** So many errors in a row, each after its own retries, are no longer bad luck. */
const PERSISTENT = 5;

/** An error says nothing about the task, so a resumed run takes such a trial up again. */
export function endedInError({ execution, grading }: States): boolean {
  return execution.status !== "completed" || grading.status === "error";
}

export class TrialQueue {
  readonly total: number;
  /** The latest evidence of each trial so far. */
  readonly trials: TrialEvidence[] = [];
  readonly reasonsToStop: string[] = [];
  /** Set if a cap kept trials from starting. */
  limit: Interruption | undefined;

  readonly #plan: Plan;
  readonly #runFolder: string;
  readonly #signal: AbortSignal;
  readonly #report: (progress: Progress) => void;
  #waiting: Slot[];
  /** In a resumed run, by position: the stored trials that ended in an error and have not been played again yet. */
  readonly #unsettled = new Map<number, TrialEvidence>();
  /** What `trials` have spent, as one entry. Empty until something has been spent. */
  #sum: Spending[] = [];
  readonly #errorsInARow = new Map<Arm | "run", number>();

  constructor(plan: Plan, runFolder: string, signal: AbortSignal, report: (progress: Progress) => void = () => {}) {
    [this.#plan, this.#runFolder, this.#signal, this.#report] = [plan, runFolder, signal, report];
    const slots = schedule(plan);
    const isDue = ({ stored }: Slot) => {
      // A trial that was stopped while it was graded has its work all the same.
      if (plan.settings.regrade)
        return stored?.evidence.execution.status === "completed" || stored?.evidence.workspace !== undefined;
      return stored === undefined || endedInError(stored.evidence);
    };
    this.total = slots.length;
    this.#waiting = slots.filter(isDue);
    for (const { stored, position } of plan.settings.resume ? slots : []) {
      if (stored === undefined) continue;
      const evidence = { ...stored.evidence, artifactPath: join(runFolder, `trial-${position}.json`) };
      if (endedInError(evidence)) this.#unsettled.set(position, evidence);
      else this.#settle(evidence);
    }
  }

  /** Throws the first fault of the runner's own, once the trials that were running have ended. */
  async playAll(): Promise<void> {
    const work = async () => {
      while (this.#waiting.length > 0 && !this.#signal.aborted && !this.#isAtCap()) await this.#playNext();
    };
    const stopAll = (error: unknown) => {
      this.#waiting = [];
      throw error;
    };
    const jobs = Array.from({ length: this.#plan.settings.jobs }, () => work().catch(stopAll));
    const ended = await Promise.allSettled(jobs);
    // An error that was not taken up again stays on record.
    this.trials.push(...this.#unsettled.values());
    for (const job of ended) if (job.status === "rejected") throw job.reason;
  }

  #settle(evidence: TrialEvidence): void {
    this.trials.push(evidence);
    const parts = [...this.#sum, ...usagesOf(evidence)];
    if (parts.length > 0) this.#sum = [addUp(parts)];
  }

  get #spent(): Spending {
    return addUp([...this.#sum, ...[...this.#unsettled.values()].flatMap(usagesOf)]);
  }

  async #playNext(): Promise<void> {
    const slot = this.#waiting.shift() as Slot;
    const name = { caseId: slot.arm.case.id, condition: slot.arm.condition, trial: slot.number };
    this.#report({ kind: "trial_started", ...name });
    const onStage = (stage: Stage) => this.#report({ kind: "trial_stage", ...name, stage });
    const result = await runTrial({
      ...slot,
      plan: this.#plan,
      runFolder: this.#runFolder,
      signal: this.#signal,
      onStage,
    });
    this.#unsettled.delete(slot.position);
    this.#settle(result);
    this.#noteEnding(slot.arm, result);
    this.#report({
      kind: "trial_finished",
      ...name,
      result,
      finished: this.trials.length,
      total: this.total,
      spent: this.#spent,
    });
  }

  /** One broken case stops only itself. A host or judge that keeps failing stops the run. */
  #noteEnding(arm: Arm, result: TrialEvidence): void {
    if (this.#signal.aborted || this.#plan.settings.dry) return;
    const isError = endedInError(result);
    for (const scope of isError && result.diagnostic?.code === "setup" ? [arm] : (["run", arm] as const)) {
      const count = isError ? (this.#errorsInARow.get(scope) ?? 0) + 1 : 0;
      this.#errorsInARow.set(scope, count);
      const rest = this.#waiting.filter((slot) => scope !== "run" && slot.arm !== scope);
      if (count < PERSISTENT || rest.length === this.#waiting.length) continue;
      const what = scope === "run" ? "The run" : `Case "${arm.case.id}" (${describeCondition(arm.condition)})`;
      this.reasonsToStop.push(`${what} was stopped after ${PERSISTENT} errors in a row.`);
      this.#waiting = rest;
    }
  }

  #isAtCap(): boolean {
    const message = this.#findCap();
    if (message !== undefined)
      this.limit ??= { exitCode: EXIT.evidenceUnavailable, diagnostic: { code: "limit", message } };
    return message !== undefined;
  }

  #findCap(): string | undefined {
    const { "max-cost-usd": maxCost, "max-tokens": maxTokens, regrade } = this.#plan.settings;
    const hasPlayed = !regrade && this.trials.some(({ execution }) => execution.status === "completed");
    for (const [flag, cap, spent, write] of [
      ["--max-cost-usd", maxCost, this.#spent.costUsd, dollars],
      ["--max-tokens", maxTokens, tokensIn(this.#spent), amount],
    ] as const) {
      if (cap === undefined) continue;
      if (spent === null && hasPlayed)
        return `The run was stopped, since ${flag} cannot be kept: nothing reports that figure.`;
      if ((spent ?? 0) >= cap) return `The run reached its cap of ${write(cap)} (${flag}), at ${write(spent)}.`;
    }
    return undefined;
  }
}
