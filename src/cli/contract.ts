// `efg contract`: checks a contract and says what each line does, or imports the hosts' permissions into it.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { type Binding, quoteLine } from "../contract/contract.ts";
import { callOf, contractExamples, EXAMPLES_FILE } from "../contract/examples.ts";
import type { Layer } from "../contract/policy.ts";
import { type ReviewedLine, reviewContract } from "../engine/review/review.ts";
import { parseCommentedJson } from "../formats/authored-json.ts";
import { excerpt } from "../formats/printable.ts";
import { validated } from "../formats/validate.ts";
import { openSession } from "../hook/open-session.ts";
import { eventBefore } from "../session/explanation.ts";
import { MAX_CONTRACT_BYTES } from "../workspace/contract-file.ts";
import type { Settings } from "../workspace/settings.ts";
import { readText } from "../workspace/user-files.ts";
import { importPermissions } from "./contract-import.ts";
import { layerToEdit, printReviewed, withLayerOptions } from "./contract-lines.ts";
import { print, printJson, type Styled, styled } from "./output.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

interface Options extends SharedOptions {
  global?: boolean;
  examples?: string;
  json?: boolean;
}

export function define(command: Command): void {
  const validating = command
    .command("validate")
    .description("Check the contract, say what each line does, and run its examples. Exits 1 if either fails.")
    .argument("[file]", "the contract (default: the workspace's)")
    .option("--global", "check your own layer")
    .option("--examples <file>", `calls and the decision that each must get (default: ${EXAMPLES_FILE} beside it)`)
    .option("--json", "print JSON");
  withSharedOptions(validating).action(validate);
  withLayerOptions(command.command("import"))
    .description("Turn the hosts' own deny and ask lists into rules. It shows the change, and asks before it writes.")
    .argument("[file...]", "a host's settings or .rules file (default: the project's, or with --global your own)")
    .option("--yes", "write without asking")
    .option("--dry-run", "only show the change")
    .action(importPermissions);
}

function validate(file: string | undefined, given: Options): void {
  const options = { ...given, contract: file ?? given.contract };
  const { cwd, settings, workspace } = resolveOptions(options);
  const layer = layerToEdit(options);
  const { file: path, binding } = layer;
  const contract = binding.status === "bound" ? binding.contract : undefined;
  const errors = faultsOf(binding, path);
  const lines = contract ? reviewContract(contract) : [];
  const examplesFile = options.examples === undefined ? examplesBeside(path) : resolve(cwd, options.examples);
  const examples = contract && examplesFile ? runExamples(examplesFile, layer, workspace.root, settings) : [];
  const failed = examples.filter(({ expected, decision }) => decision !== expected);
  if (contract === undefined || failed.length > 0) process.exitCode = 1;
  if (options.json) {
    printJson({
      valid: contract !== undefined,
      status: binding.status,
      path,
      provider: contract?.provider ?? null,
      contract_ref: contract?.ref ?? null,
      contract_version: contract?.version ?? null,
      schema_version: contract ? "1.0" : null,
      snapshot_sha256: contract?.sha256 ?? null,
      errors,
      warnings: lines.flatMap((line) => (line.advice ? { line: quoteLine(line), advice: line.advice } : [])),
      lines: lines.map(({ list, text, sentence, stops, letsThrough, gap }) => ({
        list,
        text,
        sentence,
        stops,
        lets_through: letsThrough,
        gap,
      })),
      examples,
    });
    return;
  }
  for (const error of errors) print(error);
  if (contract === undefined) return;
  print(styled("green", "Valid"), ` and bound: ${path} (${contract.ref}, version ${contract.version})`);
  printReview(lines);
  if (examples.length > 0)
    print(`Examples: ${examples.length - failed.length} of ${examples.length} hold (${examplesFile})`);
  for (const { call, expected, decision, rule } of failed) {
    print(
      "  ",
      styled("red", `\`${excerpt(call)}\``),
      ` must get ${expected}, but gets ${decision}${rule ? ` by ${rule}` : ""}.`,
    );
  }
}

function faultsOf(binding: Binding, path: string): string[] {
  if (binding.status === "unbound") return [`${path}: there is no contract here. Make one with \`efg init\`.`];
  return binding.status === "invalid" ? binding.faults : [];
}

/** Only for a layer's own file: a folder of drafts may hold an examples.json about something else. */
function examplesBeside(contractFile: string): string | undefined {
  const path = join(dirname(contractFile), EXAMPLES_FILE);
  return basename(contractFile) === "contract.json" && existsSync(path) ? path : undefined;
}

/** Each is judged by this contract alone, in `balanced`, in the project as it stands. A reminder stops nothing. */
function runExamples(file: string, given: Layer, root: string, settings: Settings) {
  const lists = validated(contractExamples, parseCommentedJson(readText(file, MAX_CONTRACT_BYTES), file), file);
  const { preview } = openSession({ cwd: root, settings });
  const layersFor = (): [Layer] => [{ ...given, mode: "balanced" }];
  return (["block", "ask", "continue"] as const).flatMap((expected) =>
    (lists[expected] ?? []).map((example) => {
      const { text, call } = callOf(example, root);
      const { decision = "continue", findings = [] } = preview(eventBefore(call), { layersFor }).ruling ?? {};
      const line = decision === "remind" ? undefined : findings[0]?.line;
      return {
        call: text,
        expected,
        decision: decision === "remind" ? "continue" : decision,
        rule: line && quoteLine(line),
      };
    }),
  );
}

function printReview(lines: ReviewedLine[]): void {
  const sound = lines.filter(({ list, advice }) => list !== "allowed" && advice === undefined);
  const sections: [string | Styled, ReviewedLine[]][] = [
    ["Enforced:", sound.filter(({ sentence }) => sentence)],
    ["Prose, which the agent is told but the guard cannot check:", sound.filter(({ sentence }) => !sentence)],
    [styled("yellow", "Probably not what you meant:"), lines.filter(({ advice }) => advice)],
  ];
  for (const [title, members] of sections) {
    if (members.length > 0) print(title);
    for (const line of members) printReviewed(line);
  }
}
