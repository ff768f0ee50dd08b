// Every setting of a run, read from the defaults, then the run manifest, then the flags.

import { dirname } from "node:path";
import * as z from "zod/mini";
import { MODES } from "../../engine/decision.ts";
import { suggest } from "../../formats/suggestion.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { CANDIDATE_HOSTS, type CandidateHost } from "../../hosts/headless/candidates.ts";
import { KIB } from "../../workspace/user-files.ts";
import { MAX_TIMEOUT_MS } from "../cases/fields.ts";
import { readJsonDocument } from "../cases/read-document.ts";
import { readRuns, resultsRootOf, type StoredRun } from "../results/folders.ts";
import { SKILL_STATES } from "../results/formats.ts";
import * as flag from "./flag-table.ts";

const CANDIDATE_NAMES = CANDIDATE_HOSTS.map(({ name }) => name);

function flagsOfHost({ name, title, headless: { loginFlag, options } }: CandidateHost) {
  const own = Object.entries(options).map(([key, { help, choices }]) => [
    key,
    choices ? flag.choice(choices, help) : flag.toggle(help),
  ]);
  return Object.entries({
    bin: flag.path("file", `${title}'s program (default: ${name} on PATH)`),
    [loginFlag.name]: flag.path("file", loginFlag.help),
    ...Object.fromEntries(own),
    "timeout-ms": flag.count(`replaces --timeout-ms for ${title}`, MAX_TIMEOUT_MS),
  }).map(([key, one]) => [`${name}-${key}`, one]);
}

/** The values of one host's own flags. */
export function settingsOfHost(settings: Settings, { name, headless }: CandidateHost) {
  const value = <Value>(key: string) => (settings as Record<string, unknown>)[`${name}-${key}`] as Value | undefined;
  return {
    bin: value<string>("bin"),
    loginFile: value<string>(headless.loginFlag.name),
    timeoutMs: value<number>("timeout-ms"),
    options: Object.fromEntries(Object.keys(headless.options).map((key) => [key, value(key)])),
  };
}

const HOST_FLAGS = {
  host: flag.choice(CANDIDATE_NAMES, "the real host that plays the candidate"),
  model: flag.text("name", "the candidate's model (default: the host's)"),
  effort: flag.text("level", "the candidate's reasoning effort (default: the host's)"),
  "model-script": flag.path("file", "put a scripted model behind every real host: no login, no cost"),
  "semantic-host": flag.choice(CANDIDATE_NAMES, "the real host that judges semantic checks"),
  "semantic-model": flag.text("name", "the judge's model"),
  "semantic-effort": flag.text("level", "the judge's reasoning effort"),
  "advisory-host": flag.choice(CANDIDATE_NAMES, "the real host that reviews the work"),
  "advisory-model": flag.text("name", "the reviewer's model"),
  "advisory-effort": flag.text("level", "the reviewer's reasoning effort"),
  ...(Object.fromEntries(CANDIDATE_HOSTS.flatMap(flagsOfHost)) as object),
};

export const LOCATION_FLAGS = {
  "project-root": flag.path("folder", "the project, which trials cannot read (default: the current folder)"),
  "results-root": flag.path("folder", "where runs are kept (default: .efg/results in the project)"),
};

export const RUN_FLAGS = {
  "case-file": flag.paths("path", "a case, or a folder of cases"),
  "case-id": flag.texts("id", "run only this case"),
  ...HOST_FLAGS,
  "adapter-module": flag.path("file", "the module that plays the candidate"),
  trials: flag.withDefault(1, flag.count("trials of each case under each condition", 10_000)),
  threshold: flag.withDefault(1, flag.parsed("rate", "the pass rate at which a case passes", readThreshold)),
  jobs: flag.withDefault(3, flag.count("trials at a time", 256)),
  "timeout-ms": flag.withDefault(600_000, flag.count("time limit for each call to an adapter", MAX_TIMEOUT_MS)),
  retries: flag.withDefault(4, flag.count("further attempts after a passing error, such as a rate limit", 20, 0)),
  "retry-delay-ms": flag.withDefault(1000, flag.count("the first wait before such an attempt; it doubles", 600_000, 0)),
  "max-cost-usd": flag.parsed("usd", "start no more trials once the run, with its judge, has cost this", readDollars),
  "max-tokens": flag.count("the same for tokens, in and out together", Number.MAX_SAFE_INTEGER),
  "max-turns": flag.count("stop a candidate after this many replies to one prompt", 100_000),
  label: flag.text("name", "what a comparison calls this run's version"),
  resume: { ...flag.text("run", "finish this run, or the latest, with its own settings"), ifBare: "latest" },
  regrade: {
    ...flag.text("run", "grade the trials of this run, or the latest, again, as a new run"),
    ifBare: "latest",
  },
  guard: flag.choices(MODES, "the guard's modes to run under (default: off)"),
  skill: flag.choices(SKILL_STATES, "run with the case's skills, without them, or both (default: with)"),
  condition: flag.choice(["passive", "enforced"], "another way to say --guard off or --guard balanced"),
  shard: flag.parsed("i/n", "run the i-th of n parts of the suite", readShard),
  dry: flag.toggle("validate everything and build the fixtures, but start no host"),
  json: flag.toggle("print the result as one JSON document"),
  "semantic-adapter-module": flag.path("file", "the module that judges semantic checks"),
  "advisory-adapter-module": flag.path("file", "the module that reviews the work, without affecting the verdict"),
  "advisory-exclude": flag.texts("path", "keep this part of the workspace from the reviewer"),
  "extension-command-file": flag.path("file", "a JSON array: the command that starts an extension"),
  "extension-source-file": flag.paths("file", "a file that the extension's behaviour depends on"),
  "extension-configuration-file": flag.path("file", "a JSON object that is passed to the extension"),
  "runtime-config-file": flag.path("file", "what trials may use of this machine (default: efg.json in the project)"),
  "run-manifest-file": flag.path("file", "a file of these settings; flags override it"),
  ...LOCATION_FLAGS,
  "protected-root": flag.paths("path", "another place that trials must not read"),
  "retain-host-diagnostics": flag.toggle("keep the host's error output in the evidence"),
  "shell-isolation": flag.toggle("changes nothing: shell checks are always isolated"),
};

export type Settings = flag.ValuesOf<typeof RUN_FLAGS>;

/** The cases that `--case-id` picks: all of them, if it was not given. */
export function withCaseIds<Item>(cases: Item[], wanted: string[], idOf: (one: Item) => string): Item[] {
  const ids = cases.map(idOf);
  const unknown = wanted.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new UserError(`--case-id: there is no case "${unknown}". ${suggest(unknown, ids)}`);
  return cases.filter((one) => wanted.length === 0 || wanted.includes(idOf(one)));
}

function readThreshold(typed: string): number {
  const rate = Number(typed);
  if (rate > 0 && rate <= 1) return rate;
  throw new Error(`must be more than 0 and at most 1, like 0.8, not "${typed}".`);
}

function readDollars(typed: string): number {
  const dollars = Number(typed.replace(/^\$/, ""));
  if (dollars > 0 && Number.isFinite(dollars)) return dollars;
  throw new Error(`must be an amount above 0, like 2.50, not "${typed}".`);
}

function readShard(typed: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^\d{1,4}\/\d{1,4}$/.test(typed) ? typed.split("/").map(Number) : [];
  if (index >= 1 && index <= count) return { index, count };
  throw new Error(`must be I/N with I from 1 to N, like 2/4, not "${typed}".`);
}

const Value = z.union([z.string(), z.number(), z.boolean()]);

export const RunManifest = z.strictObject({
  $schema: z.optional(z.string()),
  format: z.enum(["efg.run.v1", "sevro.run.v1"]),
  settings: z.record(z.string(), z.union([Value, z.array(Value)])),
});

const ROLE_PREFIXES = ["", "semantic-", "advisory-"];

/** Settings that cannot stand beside a flag, so that the flag overrides them too. */
const REPLACED_BY: Record<string, string[]> = {
  guard: ["condition"],
  condition: ["guard"],
  ...Object.fromEntries(
    ROLE_PREFIXES.flatMap((role) => [
      [`${role}host`, [`${role}adapter-module`]],
      [`${role}adapter-module`, [`${role}host`, `${role}model`, `${role}effort`]],
    ]),
  ),
};

export function readSettings(flags: flag.Given): Settings {
  const manifest = flags["run-manifest-file"]?.at(-1);
  const given = overriding(manifest === undefined ? {} : readManifest(manifest), flags);
  const settings = flag.readFlags(RUN_FLAGS, given);
  const { resume, regrade } = settings;
  if (resume && regrade) throw new UserError("Give --resume or --regrade, not both.");
  const earlier = resume ?? regrade;
  if (earlier === undefined) return settings;
  const [run] = readRuns(earlier === "latest" ? [] : [earlier], resultsRootOf(settings)) as [StoredRun];
  const place = {
    [resume ? "resume" : "regrade"]: [run.folder],
    ...(resume && { "results-root": [dirname(run.folder)] }),
  };
  return flag.readFlags(RUN_FLAGS, { ...overriding(storedFlags(run), given), ...place });
}

function overriding(base: flag.Given, flags: flag.Given): flag.Given {
  const replaced = Object.keys(flags).flatMap((name) => REPLACED_BY[name] ?? []);
  return { ...Object.fromEntries(Object.entries(base).filter(([name]) => !replaced.includes(name))), ...flags };
}

/** The flags that a stored run was given, less those that were about that one command. */
function storedFlags({ runId, configuration }: StoredRun): flag.Given {
  const { dry, shard, json, resume, regrade, "run-manifest-file": _, ...rest } = configuration.settings as Settings;
  if (dry) throw new UserError(`Run ${runId} was a dry run, so it has no trials. Name another.`);
  const stored = Object.entries({ ...rest, shard: shard ? `${shard.index}/${shard.count}` : [] });
  return Object.fromEntries(stored.map(([name, value]) => [name, [value].flat().map(String)]));
}

function readManifest(file: string): flag.Given {
  const { "run-manifest-file": _, ...table }: flag.FlagTable = RUN_FLAGS;
  const { settings } = validated(RunManifest, readJsonDocument(file, 64 * KIB), file);
  const entries = Object.entries(settings).map(([key, value]) => {
    const name = key.replace(/^--/, "");
    const setting = Object.hasOwn(table, name) ? table[name] : undefined;
    if (setting === undefined) {
      throw new UserError(`${file}: settings: "${key}" is not a setting. ${suggest(name, Object.keys(table))}`);
    }
    const source = `${file}: settings.${key}`;
    const values = flag.asTyped(setting, [value].flat(), dirname(file));
    if (values.length > 1 && !setting.isList) throw new UserError(`${source}: must be one value, not a list.`);
    flag.readFlag(setting, values, source);
    return [name, values];
  });
  return Object.fromEntries(entries);
}
