// Which processes a command ends.
import type { Effect } from "./effect.ts";
import type { Behaviour } from "./table/program.ts";
import { resolvedOrNull } from "./unresolved.ts";

export const PORT = "port ";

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

/** BSD's `e` and macOS's `-E` add each process's environment to its line. `-e` only selects every process. */
export const mayShowEnvironments: Behaviour = (run) => {
  const shows = (word: string, at: number) =>
    /^(?:[auxwfjl]*e[auxwfjlp]*|-[Aaxw]*E[Aaxwp]*)$/.test(word) && !/^-\w*[uUCo]$/.test(run.args[at - 1] ?? "");
  if (run.args.some(shows)) run.printsFrom([{ tag: "secret", resource: "the environment of processes" }]);
};

export const endsAll: Behaviour = (run) => run.add(processesNamed(undefined));
