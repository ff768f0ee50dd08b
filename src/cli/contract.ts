// `efg contract validate`: is the contract usable, and what in it is enforced?
import type { Command } from "commander";
import { quoteLine } from "../contract/contract.ts";
import { type ReviewedLine, reviewContract } from "../engine/contract-review.ts";
import { readContract } from "../workspace/contract-file.ts";
import { print, printJson, type Styled, styled } from "./output.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

export function define(command: Command): void {
  const subcommand = command
    .command("validate")
    .description("Check the contract, and list which of its lines are enforced. Exits 1 unless it is valid.")
    .argument("[file]", "the contract (default: the workspace's)")
    .option("--json", "print JSON");
  withSharedOptions(subcommand).action(validate);
}

async function validate(file: string | undefined, options: SharedOptions & { json?: boolean }): Promise<void> {
  const path = resolveOptions({ ...options, contract: file ?? options.contract }).workspace.contractFile;
  const binding = readContract(path);
  const contract = binding.status === "bound" ? binding.contract : undefined;
  const missing =
    binding.status === "unbound" ? [`${path}: there is no contract here. Make one with \`efg init\`.`] : [];
  const errors = binding.status === "invalid" ? binding.faults : missing;
  if (contract === undefined) process.exitCode = 1;
  const lines = contract ? reviewContract(contract) : [];
  if (options.json) {
    return printJson({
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
      lines: lines.map(({ list, text, sentence, stops, letsThrough }) => ({
        list,
        text,
        sentence,
        stops,
        lets_through: letsThrough,
      })),
    });
  }
  for (const error of errors) print(error);
  if (contract === undefined) return;
  print(styled("green", "Valid"), ` and bound: ${path} (${contract.ref}, version ${contract.version})`);
  printReview(lines);
}

function printReview(lines: ReviewedLine[]): void {
  const sound = lines.filter(({ list, advice }) => list !== "allowed" && advice === undefined);
  printSection(
    "Enforced:",
    sound.filter(({ sentence }) => sentence),
  );
  printSection(
    "Prose, which the agent is told but the guard cannot check:",
    sound.filter(({ sentence }) => !sentence),
  );
  printSection(
    styled("yellow", "Probably not what you meant:"),
    lines.filter(({ advice }) => advice),
  );
}

function printSection(title: string | Styled, lines: ReviewedLine[]): void {
  if (lines.length > 0) print(title);
  for (const line of lines) printReviewed(line);
}

export function printReviewed(line: ReviewedLine): void {
  const { advice, sentence, stops, letsThrough } = line;
  const details = advice
    ? [advice]
    : [sentence, stops && `Stops ${stops}.`, letsThrough && `Lets through ${letsThrough}.`];
  print(`  ${quoteLine(line)}`);
  for (const detail of details) if (detail) print(`    ${detail}`);
}
