// Every setting of a run. The command line, the run manifest and the library all read this one table.
import { MODES } from "../../engine/decision.ts";
import { SKILL_STATES } from "../condition.ts";
import { HOST_FLAGS } from "../native/flags.ts";
import type { ValuesOf } from "./flag-kinds.ts";
import {
  choice,
  choices,
  count,
  MAX_TIMEOUT_MS,
  parsed,
  path,
  paths,
  texts,
  toggle,
  withDefault,
} from "./flag-kinds.ts";

export const LOCATION_FLAGS = {
  "project-root": path("folder", "the project, which trials cannot read (default: the current folder)"),
  "results-root": path("folder", "where runs are kept (default: .efg/results in the project)"),
};

export const RUN_FLAGS = {
  "case-file": paths("path", "a case, or a folder of cases"),
  "case-id": texts("id", "run only this case"),
  ...HOST_FLAGS,
  "adapter-module": path("file", "the module that plays the candidate"),
  trials: withDefault(1, count("trials of each case under each condition", 10_000)),
  threshold: withDefault(1, parsed("rate", "the pass rate at which a case passes", readThreshold)),
  jobs: withDefault(3, count("trials at a time", 256)),
  "timeout-ms": withDefault(600_000, count("time limit for each call to an adapter", MAX_TIMEOUT_MS)),
  guard: choices(MODES, "the guard's modes to run under (default: off)"),
  skill: choices(SKILL_STATES, "run with the case's skills, without them, or both (default: with)"),
  condition: choice(["passive", "enforced"], "another way to say --guard off or --guard balanced"),
  shard: parsed("i/n", "run the i-th of n parts of the suite", readShard),
  dry: toggle("validate everything and build the fixtures, but start no host"),
  json: toggle("print the result as one JSON document"),
  "semantic-adapter-module": path("file", "the module that judges semantic checks"),
  "advisory-adapter-module": path("file", "the module that reviews the work, without affecting the verdict"),
  "advisory-exclude": texts("path", "keep this part of the workspace from the reviewer"),
  "extension-command-file": path("file", "a JSON array: the command that starts an extension"),
  "extension-source-file": paths("file", "a file that the extension's behaviour depends on"),
  "extension-configuration-file": path("file", "a JSON object that is passed to the extension"),
  "runtime-config-file": path("file", "what trials may use of this machine (default: efg.json in the project)"),
  "run-manifest-file": path("file", "a file of these settings; flags override it"),
  ...LOCATION_FLAGS,
  "protected-root": paths("path", "another place that trials must not read"),
  "retain-host-diagnostics": toggle("keep the host's error output in the evidence"),
  "shell-isolation": toggle("changes nothing: shell checks are always isolated"),
};

export type Settings = ValuesOf<typeof RUN_FLAGS>;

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
