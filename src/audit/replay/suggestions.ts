// Finds the allowances that would have spared the most questions.
import { existsSync } from "node:fs";
import quote from "shell-quote/quote.js";
import type { Replayed, ReplayReport } from "./report-format.ts";
import { nameOperation } from "./words.ts";

const FEWEST_QUESTIONS = 3;
const MAX_SUGGESTIONS = 5;

interface Candidate {
  allowance: string;
  project: string;
  operations: Set<string>;
  /** The questions that this allowance alone would have answered. */
  questions: number;
  wasRejected: boolean;
}

export class Suggestions {
  readonly #candidates = new Map<string, Candidate>();

  add({ project, grounds, ending }: Replayed): void {
    const allowances = new Set(grounds.map(({ allowance }) => allowance));
    for (const allowance of allowances) {
      if (allowance === undefined) continue;
      const key = `${allowance}\0${project}`;
      const fresh = { allowance, project, operations: new Set<string>(), questions: 0, wasRejected: false };
      const candidate = this.#candidates.get(key) ?? fresh;
      candidate.wasRejected ||= ending === "rejected";
      this.#candidates.set(key, candidate);
      if (allowances.size > 1) continue;
      candidate.questions++;
      for (const { operation } of grounds) candidate.operations.add(operation);
    }
  }

  /** What the user has ever turned down in a project is not suggested there. */
  best(): ReplayReport["suggestions"] {
    return [...this.#candidates.values()]
      .filter(({ questions, wasRejected }) => questions >= FEWEST_QUESTIONS && !wasRejected)
      .sort((a, b) => b.questions - a.questions)
      .slice(0, MAX_SUGGESTIONS)
      .map(({ allowance, project, operations, questions }) => {
        const operation = [...operations].map((each) => nameOperation({ operation: each, project: "" })).join(", ");
        // A folder that is not on this disk cannot be named, so that command is for the project wherever it now lies.
        const place = existsSync(project) ? ["--cwd", project] : [];
        const command = `efg allow ${inQuotes(allowance)} ${quote(["--always", ...place])}`;
        return { about: nameOperation({ operation, project }), fewer_questions: questions, command };
      });
  }
}

/** Single quotes keep `!` and `$` from every shell, where `quote` would use backslashes. */
function inQuotes(rule: string): string {
  return /^\w+$/.test(rule) ? rule : `'${rule.replaceAll("'", "'\\''")}'`;
}
