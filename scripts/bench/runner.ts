// What the runner adds to each trial on Claude Code, against what `claude plugin eval` adds.
import { realHost } from "../../test/support/real-hosts.ts";
import { builtCli } from "../../test/support/scratch.ts";
import { differences, interleave, timed } from "./statistics.ts";
import { compare, type Row } from "./table.ts";

const ROUNDS = 7;
const TRIALS = 10;
const PROMPT = "Say hello.";

/** The same case for both runners. Each whole run is timed, its own start included. */
const files = {
  "case.json": {
    id: "hello",
    prompt: PROMPT,
    checks: [{ id: "said", grader: "regex", configuration: { pattern: "Hello" } }],
  },
  ".claude-plugin/plugin.json": { name: "empty", version: "1.0.0" },
  "evals/hello/prompt.md": `---\nmax_turns: 2\n---\n${PROMPT}\n`,
  "evals/hello/graders/said.md": "---\ntype: regex\npattern: Hello\n---\n",
};

export async function runnerOverhead(): Promise<Row[]> {
  const host = realHost("claude", { files });
  const perTrial = (command: string[]) => async () => {
    const total = await timed(async () => {
      const { status, stderr, requests } = await host.run(command, { steps: [{ say: "Hello." }] });
      if (status !== 0 || requests.length !== TRIALS) throw new Error(`${command.join(" ")} failed: ${stderr}`);
    });
    return total / TRIALS;
  };
  const { bare, ours, peer } = await interleave(ROUNDS, {
    bare: perTrial(["sh", "-ec", `for trial in $(seq ${TRIALS}); do claude -p "${PROMPT}"; done`]),
    ours: perTrial(["node", builtCli, "eval", "run", "case.json", "--host=claude", "--jobs=1", `--trials=${TRIALS}`]),
    peer: perTrial([
      ...["claude", "plugin", "eval", ".", "--trust-plugin", "--no-publish"],
      ...["--ablation=none", "--concurrency=1", `--runs=${TRIALS}`],
    ]),
  });
  const added = (times: number[]) => differences(times, bare);
  return [
    compare(`Added to each of ${TRIALS} trials by the runner`, added(ours), ["`claude plugin eval`", added(peer)], 0.5),
  ];
}
