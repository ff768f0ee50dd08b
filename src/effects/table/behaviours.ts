// The behaviours that many programs share, from which most table entries are made.
import { NOTHING } from "../loss.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { settingsIn } from "./arguments.ts";
import type { How, Invocation } from "./invocation.ts";
import { namesDependencies, namesGlobalPackages } from "./packages.ts";
import type { Behaviour, Program } from "./program.ts";

export function inTurn(...behaviours: Behaviour[]): Behaviour {
  return (run) => {
    for (const behaviour of behaviours) behaviour(run);
  };
}

export const reads: Behaviour = (run) => run.reads();
export const unknown: Behaviour = (run) => run.unknown();

/** Changes files below the working folder that cannot be named beforehand, as a build does. */
export const writesHere: Behaviour = (run) => run.writes(".", "within");

/** Changes files that the program keeps for itself, such as its settings. */
export const writesElsewhere: Behaviour = (run) => run.writes(UNRESOLVED);

export const contacts: Behaviour = (run) => run.contacts();
export const downloads = inTurn(contacts, writesHere);
export const changesRemote: Behaviour = (run) => run.changesRemote();
export const publishes: Behaviour = (run) => run.deploys();
/** Publishes files that are no release. */
export const uploads: Behaviour = (run) => run.publishes();
/** A push by a tool other than git, whose branch cannot be told. */
export const pushes = inTurn(uploads, (run) => run.refines({ tag: "push", ref: null }));
export const skipsChecks: Behaviour = (run) => run.add({ tag: "skip_checks" });
export const deletesRemote: Behaviour = (run) => run.deletesRemote();
export const destroysRemote: Behaviour = (run) => run.destroysRemote();

const installsSomewhere: Behaviour = (run) => run.installs();

/** Downloads packages into the project. */
export const installs = inTurn((run) => run.installs("."), contacts);

/** Downloads packages into the project, and makes dependencies of those that its operands name. */
export const adds = inTurn(installs, namesDependencies);

/** Downloads what the project's own work needs, to a place that the tool keeps for itself. */
export const fillsCache = inTurn(installsSomewhere, contacts);

/** Downloads packages or tools for the user or the whole machine. */
export const installsGlobally = inTurn(fillsCache, namesGlobalPackages);

/** Installs for the user or the whole machine from files that are here already. */
export const installsFiles = inTurn(installsSomewhere, namesGlobalPackages);

export const uninstalls: Behaviour = (run) => run.deletes(".", "within", NOTHING);
export const uninstallsGlobally: Behaviour = (run) => run.deletes(UNRESOLVED, "file", NOTHING);

/** The behaviour of the first pattern that matches. */
export function matching<Does>(name: string, cases: [RegExp, Does][]): Does | undefined {
  return cases.find(([pattern]) => pattern.test(name))?.[1];
}

/** Reads each operand after the first `skip` as a file or folder. */
export function readsOperands(skip = 0): Behaviour {
  return (run) => {
    const files = run.operands.slice(skip).filter((word) => word !== "-");
    for (const word of files) run.reads(word, run.isFolder(word) ? "within" : "file");
    if (files.length === 0) run.reads();
  };
}

/** Rewrites each operand after the first `skip`, or files within it if it is a folder or a pattern; with none, `.`. */
export function writesOperands(skip = 0): Behaviour {
  return (run) => {
    const files = run.operands.slice(skip);
    for (const word of files.length > 0 ? files : ["."]) {
      const pattern = /[*{]|\.\.\.$/.exec(word);
      if (pattern) run.writes(word.slice(0, word.lastIndexOf("/", pattern.index) + 1) || ".", "within");
      else run.writes(word, word === "." || word.endsWith("/") || run.isFolder(word) ? "within" : "file");
    }
  };
}

/** Writes the files that these options name. `-` is standard output. */
export function writesOption(names: string, reach: "file" | "within" = "file"): Behaviour {
  return (run) => {
    for (const word of run.values(names)) if (word !== "-") run.writes(word, reach);
  };
}

/** Runs the shell code that these options hold, whose status is not the program's. */
export function runsCodeIn(names: string): Behaviour {
  return (run) => {
    for (const code of run.values(names)) run.runsScript(code, { hidesStatus: true });
  };
}

/** Chooses by whether any of the options is given, or by a test. */
export function when(
  test: string | ((run: Invocation) => boolean),
  then: Behaviour | Behaviour[],
  otherwise: Behaviour | Behaviour[] = reads,
): Behaviour {
  return (run) => {
    const holds = typeof test === "string" ? run.has(test) : test(run);
    for (const behaviour of [holds ? then : otherwise].flat()) behaviour(run);
  };
}

/** A program that runs the command which follows its own options and its first `after` operands. */
export function wrapper({ after = 0, how, ...program }: Program & { after?: number; how?: How } = {}): Program {
  const does: Behaviour = (run) =>
    run.operands.length > after ? runsWithEnv(run, run.operands.slice(after), how) : run.reads();
  return { optionsEndAt: after, commandAt: after, does, ...program };
}

/** Runs `NAME=value… command`, as `env` and `sudo` do. */
export function runsWithEnv(run: Invocation, words: string[], how: How = {}): void {
  const start = words.findIndex((word) => !/^[^=/\s]+=/.test(word) && word !== "--" && word !== "-");
  if (start === -1) run.reads();
  else run.runs(words.slice(start), { ...how, env: settingsIn(words.slice(0, start)) });
}
