// Every setting of a run, read from the defaults, then the run manifest, then the flags.
import { dirname } from "node:path";
import * as z from "zod/mini";
import { MODES } from "../../engine/decision.ts";
import { suggest } from "../../formats/suggestion.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { HOST_NAMES } from "../../hosts/host-event.ts";
import { KIB } from "../../workspace/user-files.ts";
import { readJsonDocument } from "../cases/read-document.ts";
import { SKILL_STATES } from "../results/formats.ts";
import * as flag from "./flag-table.ts";

const HOST_FLAGS = {
  host: flag.choice(HOST_NAMES, "the real host that plays the candidate"),
  model: flag.text("name", "the candidate's model (default: the host's)"),
  effort: flag.text("level", "the candidate's reasoning effort (default: the host's)"),
  "model-script": flag.path("file", "put a scripted model behind every real host: no login, no cost"),
  "semantic-host": flag.choice(HOST_NAMES, "the real host that judges semantic checks"),
  "semantic-model": flag.text("name", "the judge's model"),
  "semantic-effort": flag.text("level", "the judge's reasoning effort"),
  "advisory-host": flag.choice(HOST_NAMES, "the real host that reviews the work"),
  "advisory-model": flag.text("name", "the reviewer's model"),
  "advisory-effort": flag.text("level", "the reviewer's reasoning effort"),
  "claude-bin": flag.path("file", "Claude Code's program (default: claude on PATH)"),
  "claude-credential-file": flag.path("file", "a .credentials.json to use instead of your own login"),
  "claude-project-settings": flag.toggle("trust a fixture's .claude/settings.json"),
  "claude-timeout-ms": flag.count("replaces --timeout-ms for Claude Code", flag.MAX_TIMEOUT_MS),
  "codex-bin": flag.path("file", "Codex's program (default: codex on PATH)"),
  "codex-auth-file": flag.path("file", "an auth.json to use instead of your own login"),
  "codex-entrypoint": flag.choice(["exec", "app-server"], "how Codex is run (default: exec, or app-server with goals)"),
  "codex-timeout-ms": flag.count("replaces --timeout-ms for Codex", flag.MAX_TIMEOUT_MS),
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
  "timeout-ms": flag.withDefault(600_000, flag.count("time limit for each call to an adapter", flag.MAX_TIMEOUT_MS)),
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

function readThreshold(typed: string): number {
  const rate = Number(typed);
  if (rate > 0 && rate <= 1) return rate;
  throw new Error(`must be more than 0 and at most 1, like 0.8, not "${typed}".`);
}

function readShard(typed: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^\d{1,4}\/\d{1,4}$/.test(typed) ? typed.split("/").map(Number) : [];
  if (index >= 1 && index <= count) return { index, count };
  throw new Error(`must be I/N with I from 1 to N, like 2/4, not "${typed}".`);
}

const Value = z.union([z.string(), z.number(), z.boolean()]);

export const RunManifest = z.strictObject({
  $schema: z.optional(z.string()),
  format: z.literal("efg.run.v1"),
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
  const fromFile = manifest === undefined ? {} : readManifest(manifest);
  for (const name of Object.keys(flags).flatMap((setting) => REPLACED_BY[setting] ?? [])) delete fromFile[name];
  return flag.readFlags(RUN_FLAGS, { ...fromFile, ...flags });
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
