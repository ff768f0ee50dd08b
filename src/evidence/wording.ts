// Says in words how a requirement stands, and what would meet it.
import type { Requirement } from "../contract/contract.ts";
import { below } from "../engine/path-overlap.ts";
import type { Places } from "../engine/places.ts";
import { excerpt } from "../formats/printable.ts";
import type { ObservedCheck } from "./checks.ts";
import { isCheck } from "./records.ts";
import type { Standing, State } from "./standing.ts";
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
  loosened: "an exact assertion was replaced by a looser one",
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
  return `Requirement ${number} (${shownRequirement(text)}): ${describeState(standing, places)}.`;
}

/** Without the files that it is not about, which would only bury what is wanted. */
export function shownRequirement(text: string): string {
  return excerpt(text.replace(/\s+!path:[^\s"']+/g, ""), 200);
}

export function describeState(standing: Standing, places: Places): string {
  const { state, staleBy, record, unchanged = [] } = standing;
  if (unchanged.length > 0) return unchanged.map((glob) => `${excerpt(glob)} has not changed`).join(", and ");
  const run = record?.run === undefined ? undefined : `\`${record.run}\``;
  const changed = firstFew(staleBy.map((path) => shownPath(path, places)));
  if (state === "stale") return `${run ?? "it"} passed, but that is stale: ${changed} changed afterwards`;
  const why = whyUncounted(standing, run ?? "the run", places);
  return why === undefined ? STATES[state] : `${STATES[state]}: ${why}`;
}

function whyUncounted({ state, record, shortfall }: Standing, run: string, places: Places): string | undefined {
  if (state === "fail" && record?.run) {
    const names = (record.failing ?? []).flatMap(({ name }) => (name ? `"${excerpt(name, 80)}"` : []));
    return `${run} failed${names.length > 0 ? ` (${firstFew(names)})` : ""}, and no run as wide has passed since`;
  }
  if (state === "not_shown" && record?.gap) return `${run} does not count, because ${CAUSES[record.gap]}`;
  switch (shortfall?.kind) {
    case undefined:
      return state === "partial" ? `${run} leaves tests out` : undefined;
    case "some":
      return `${run} leaves tests out`;
    case "not-all":
      return `${run} is not the whole suite, and the message says that all tests pass`;
    case "redefined":
      return `${run} runs a task or script that was written or changed in this session`;
    case "uncovered":
      return `${run} does not cover the change to ${shownPath(shortfall.path, places)}`;
    case "deselected":
      return `${run} passed after ${shownPath(shortfall.path, places)} was set to leave tests out`;
    case "other-tests":
      return `\`${shortfall.run}\` ran the tests of another package or language`;
  }
}

/** `efg` turns arguments into a command that works as printed. */
export function nextStepFor(standing: Standing, session: string, efg: (args: string[]) => string): string {
  const { requirement, state, commands, shortfall } = standing;
  if (standing.unchanged) return "Update it to go with your change, or tell the user why it needs none.";
  if (state === "unapproved") return "Show the user the change, or put the check back as it was and run it.";
  if (shortfall?.kind === "deselected")
    return "Put that setting back and run them, or tell the user which tests are left out.";
  if (shortfall?.kind === "redefined" && commands.length === 0)
    return "Run the test runner itself, or the task as it was.";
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
