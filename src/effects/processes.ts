// Which processes a command ends, and whether they are jobs that the session itself started.
import type { Effect, Step } from "./effect.ts";
import type { Behaviour } from "./table/program.ts";
import { resolvedOrNull } from "./unresolved.ts";

const PORT = "port ";

export function processesNamed(pattern: string | undefined): Effect {
  return { tag: "kill", resource: resolvedOrNull(pattern) };
}

/** Reads `3000`, `:3000,3001`, `-tiTCP:3000` and `3000/tcp`. */
export function processesOnPorts(words: string[]): Effect[] {
  const lists = words.flatMap((word) => /(?:^|:)(\d{2,5}(?:,\d{2,5}){0,7})(?:\/\w+)?\W?$/.exec(word)?.[1] ?? []);
  return lists.flatMap((list) => list.split(",")).map((port) => processesNamed(PORT + port));
}

/** What is left of a list of all processes once it has been searched. */
export function narrowedTo(processes: Effect, pattern = ""): Effect {
  if (processes.resource !== null || /^listen/i.test(pattern)) return processes;
  return processesOnPorts([pattern])[0] ?? processesNamed(pattern);
}

/** These options pick processes by an id that the caller already has, or only count them. */
const BY_ID = /^(?:-[a-z]?[pP]|--(?:p?pid|parent|pidfile|count)|-F)(?:$|=|\d)/;

/** For `ps`, `pgrep`, `lsof` and their kin, whose output is harmless until it is handed to `kill`. */
export const listsProcesses: Behaviour = (run) => {
  const {
    args,
    step: { program },
  } = run;
  const isSearch = program === "pgrep" || program === "pidof";
  if ((isSearch || program === "ps") && args.some((word) => BY_ID.test(word))) return;
  const found = isSearch ? [processesNamed(args.findLast((word) => !word.startsWith("-")))] : processesOnPorts(args);
  run.printsFrom(found.length > 0 ? found : [processesNamed(undefined)]);
};

export const endsAll: Behaviour = (run) => run.add(processesNamed(undefined));

/** So many programs run under these names that a job of the session's is only one of them. */
const COMMON_NAME =
  /^(?:node|python\d*|ruby|java|php|bun|deno|dotnet|go|npm|npx|pnpm|yarn|(?:ba|z)?sh|chrom\w+|exe|\d+)$/;
const LOOPBACK_PORT = /(?:localhost|127\.0\.0\.1):(\d{2,5})\b/g;
const MAX_TEXT = 1000;

const wordsIn = (text: string) => text.toLowerCase().match(/[a-z\d]{2,}/g) ?? [];

/** The words and ports by which the jobs that these steps run may later be picked out. */
export function jobNamesOf(jobs: Step[]): string[] {
  const words = jobs.flatMap(({ text, words }) => wordsIn(`${text} ${words.join(" ")}`.slice(0, MAX_TEXT)));
  return [...new Set(words.map((word) => (/^\d+$/.test(word) ? PORT + word : word)))];
}

/** A server's port is often in its settings only. The session shows that it knows the port by sending requests to it. */
export function portsProbedBy(steps: Step[]): string[] {
  const requests = steps.filter(({ program }) => /^(?:curl|wget|http|xh|iwr|irm|invoke-\w+)$/.test(program ?? ""));
  const ports = requests.flatMap(({ words }) => [...words.join(" ").matchAll(LOOPBACK_PORT)]);
  return ports.map(([, port]) => PORT + port);
}

/** Whether a `kill` effect picks its processes by names that belong to the session's jobs. */
export function endsOwnJob({ resource, host }: Effect, isJobName: (name: string) => boolean): boolean {
  if (!resource || host !== undefined) return false;
  if (resource.startsWith(PORT)) return isJobName(resource);
  return resource.split("|").every((pattern) => {
    // `[s]erver` is how a search keeps from finding itself.
    const words = wordsIn(pattern.replace(/[[\]]/g, ""));
    const isKnown = (word: string) => isJobName(word) || isJobName(PORT + word);
    return words.every(isKnown) && words.some((word) => !COMMON_NAME.test(word));
  });
}

/** Takes `kill` off the steps that end jobs which were started earlier in the call, or which `isJobName` knows. */
export function withoutOwnKills(steps: Step[], isJobName = (_: string) => false): Step[] {
  if (!steps.some(kills)) return steps;
  const names = new Set<string>();
  for (const step of steps) {
    if (step.flow.isBackground && !kills(step)) for (const name of jobNamesOf([step])) names.add(name);
    else if (names.size > 0) for (const name of portsProbedBy([step])) names.add(name);
    const isOwn = (effect: Effect) => endsOwnJob(effect, (name) => names.has(name) || isJobName(name));
    step.effects = step.effects.filter((effect) => effect.tag !== "kill" || !isOwn(effect));
  }
  return steps;
}

const kills = (step: Step) => step.effects.some(({ tag }) => tag === "kill");
