// Says in words how a requirement stands, and what would meet it.
import type { Requirement } from "../contract/contract.ts";
import { below } from "../engine/path-overlap.ts";
import type { Places } from "../engine/places.ts";
import { excerpt } from "../formats/printable.ts";
import type { ObservedCheck } from "./checks.ts";
import type { Standing, State } from "./standing.ts";
import { isCheck } from "./standing.ts";
import { CAUSES, type CheckResult } from "./verdicts.ts";
import type { Weakening } from "./weakening.ts";

const MAX_COMMANDS = 5;
const MAX_NAMED = 3;

const STATES: Record<State, string> = {
  fail: "its latest result is a failure",
  unapproved: "it passed, but what the command runs was changed in this session",
  stale: "it passed, but that is stale",
  partial: "only some of the tests were run",
  not_shown: "its result was not shown",
  missing: "the evidence is missing",
  attested: "attested, not observed",
  pass: "passed",
  waived: "waived by the user",
};

const WEAKENINGS: Record<Weakening["kind"], string> = {
  deleted: "a test file was deleted",
  removed: "a test was removed",
  assertion: "an assertion was removed",
  expected: "an expected value was changed",
  snapshot: "a stored snapshot was rewritten",
  ignored: "the runner was set to leave tests out",
  skipped: "a skip was added",
  only: "`.only` was added",
  script: "the test script was changed",
};

const WHAT_SHOWS: Record<string, string> = {
  test: "No test command was found. Run the project's tests, if it has any.",
  command: "Run the command that shows it.",
  file: "Write the file with a file tool.",
  api: "Make the call with an MCP tool.",
  real_page: "Open the page with a browser tool.",
};

export function describeStanding(standing: Standing, places: Places): string {
  const { number, text } = standing.requirement;
  return `Requirement ${number} (${excerpt(text, 200)}): ${describeState(standing, places)}.`;
}

export function describeState({ state, staleBy, unchanged = [] }: Standing, places: Places): string {
  if (unchanged.length > 0) return unchanged.map((glob) => `${excerpt(glob)} has not changed`).join(", and ");
  if (state !== "stale") return STATES[state];
  return `${STATES.stale}: ${firstFew(staleBy.map((path) => shownPath(path, places)))} changed afterwards`;
}

/** `efg` turns arguments into a command that works as printed. */
export function nextStepFor(standing: Standing, session: string, efg: (args: string[]) => string): string {
  const { requirement, state, commands } = standing;
  if (standing.unchanged) return "Update it to go with your change, or tell the user why it needs none.";
  if (state === "unapproved") return "Show the user the change, or put the check back as it was and run it.";
  const quoted = commands.slice(0, MAX_COMMANDS).map((command) => `\`${command}\``);
  if (quoted.length > 0) return `${state === "fail" ? "Fix the cause, then run" : "Run"} ${quoted.join(" and ")}.`;
  const { kind = "", tag } = requirement.observable ?? {};
  const observed = WHAT_SHOWS[kind] && `${WHAT_SHOWS[kind]}${tag ? ` The call must have the effect ${tag}.` : ""}`;
  if (observed && isCheck(requirement)) return observed;
  return [observed, howToSubmit(requirement, session, efg)].filter((text) => text).join(" Or: ");
}

function howToSubmit({ number, sources, observable }: Requirement, session: string, efg: (args: string[]) => string) {
  const kind = observable?.kind === "user" ? "user" : (sources.find((source) => source !== "user") ?? "user");
  const flags = [
    "--session",
    session.slice("session:".length).slice(0, 12),
    "--requirement",
    `${number}`,
    "--kind",
    kind,
  ];
  const add = (...more: string[]) => `\`${efg(["evidence", "add", ...flags, "--status", "pass", ...more])}\``;
  if (kind === "user") return `The user confirms it by running ${add("--source", "user")} in their own terminal.`;
  const attest = observable
    ? ""
    : " With no such file, attest it: --source LABEL --sha256 DIGEST in place of --artifact.";
  return `Once it holds, run ${add("--artifact", "FILE")} with a FILE that shows it.${attest}`;
}

export function explainUncounted(
  { steps: [step] }: ObservedCheck,
  { gap, command }: CheckResult & { kind: "not-shown" },
): string {
  const instead = command === undefined ? "" : ` This would count: \`${command}\``;
  return `The run of \`${excerpt(step.text)}\` does not count as evidence, because ${CAUSES[gap]}.${instead}`;
}

export function describeWeakening({ kind, path, tests = [] }: Weakening, places: Places): string {
  const names = tests.length === 0 ? "" : ` (${firstFew(tests.map((name) => `"${excerpt(name, 80)}"`))})`;
  return `${shownPath(path, places)}: ${WEAKENINGS[kind]}${names}`;
}

function firstFew(items: string[]): string {
  const more = items.length > MAX_NAMED ? ` and ${items.length - MAX_NAMED} more` : "";
  return items.slice(0, MAX_NAMED).join(", ") + more;
}

export function shownPath(path: string, places: Places): string {
  return excerpt(below(places.root, path, places) || path, 200);
}
