// A run's progress on stderr: one line that a terminal redraws, and that a log gets now and then.
import { excerpt } from "../../formats/printable.ts";
import { endedInError, type Progress } from "../../runner/queue.ts";
import { describeCondition, describeSpending } from "../../runner/reports/wording.ts";
import { printAside, warn } from "../output.ts";

const REDRAW_MS = { terminal: 200, log: 15_000 };
const CLEAR_LINE = "\r\u001b[K";

export class ProgressDisplay {
  readonly #isTerminal = process.stderr.isTTY && process.env.TERM !== "dumb";
  /** The stage of each running trial, by its name. */
  readonly #stages = new Map<string, string>();
  readonly #outcomes = { passed: 0, failed: 0, not_assessed: 0 };
  #run = { total: 0, finished: 0, inherited: 0, startedAt: 0, lastEndAt: 0 };
  #spent = "";
  #timer: NodeJS.Timeout | undefined;

  readonly onProgress = (progress: Progress): void => {
    if (progress.kind === "run_started") {
      const { runId, total, finished } = progress;
      this.#run = { total, finished, inherited: finished, startedAt: Date.now(), lastEndAt: 0 };
      printAside(
        `Run ${runId}: ${total} ${total === 1 ? "trial" : "trials"}${finished > 0 ? `, ${finished} done before` : ""}`,
      );
      this.#timer = setInterval(() => this.#draw(), this.#isTerminal ? REDRAW_MS.terminal : REDRAW_MS.log).unref();
      return;
    }
    const name = `${progress.caseId} (${describeCondition(progress.condition)}), trial ${progress.trial}`;
    if (progress.kind === "trial_stage") this.#stages.set(name, progress.stage);
    if (progress.kind !== "trial_finished") return;
    const { result, finished, spent } = progress;
    this.#stages.delete(name);
    this.#outcomes[result.task.verdict]++;
    this.#spent = describeSpending(spent);
    Object.assign(this.#run, { finished, lastEndAt: Date.now() });
    const problem = endedInError(result) && result.diagnostic?.code !== "cancelled" && result.diagnostic?.message;
    if (problem) this.onWarning(`${name}: ${excerpt(problem, 200)}`);
  };

  readonly onWarning = (message: string): void => {
    if (this.#isTerminal) process.stderr.write(CLEAR_LINE);
    warn(message);
  };

  /** Leaves the last state on the screen. */
  close(): void {
    if (this.#timer === undefined) return;
    clearInterval(this.#timer);
    this.#draw();
    if (this.#isTerminal) process.stderr.write("\n");
  }

  #draw(): void {
    const line = this.#line();
    // A line that wrapped could not be cleared again.
    if (this.#isTerminal) process.stderr.write(CLEAR_LINE + excerpt(line, (process.stderr.columns || 80) - 1));
    else printAside(line);
  }

  #line(): string {
    const stages = [...this.#stages.values()];
    const counted = (counts: [string, number][]) =>
      counts
        .filter(([, count]) => count > 0)
        .map(([what, count]) => `${count} ${what.replace("_", " ")}`)
        .join(", ");
    const running = counted(
      [...new Set(stages)].sort().map((stage) => [stage, stages.filter((one) => one === stage).length]),
    );
    const parts = [
      running,
      stages.length > 0 && this.#timeLeft(),
      counted(Object.entries(this.#outcomes)),
      this.#spent,
    ];
    return `[${this.#run.finished}/${this.#run.total}] ${parts.filter(Boolean).join(" · ")}`;
  }

  /** At the pace so far. */
  #timeLeft(): string {
    const { total, finished, inherited, startedAt, lastEndAt } = this.#run;
    if (finished === inherited) return "";
    const pace = (lastEndAt - startedAt) / (finished - inherited);
    const seconds = Math.max(1, Math.round((pace * (total - finished) - (Date.now() - lastEndAt)) / 1000));
    return `about ${seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
  }
}
