// `efg contract validate`: is the contract usable, and what in it is enforced?
import type { Command } from "commander";
import { type Contract, linesOf, quoteLine, termsOf } from "../contract/contract.ts";
import { warningsAbout } from "../contract/warnings.ts";
import { readContract } from "../workspace/contract-file.ts";
import { print, printJson, styled } from "./output.ts";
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
      warnings: contract ? warningsAbout(contract) : [],
    });
  }
  for (const error of errors) print(error);
  if (contract === undefined) return;
  print(styled("green", "Valid"), ` and bound: ${path} (${contract.ref}, version ${contract.version})`);
  printTerms(contract);
}

function printTerms(contract: Contract): void {
  const { rules, include, exclude, requirements } = termsOf(contract);
  const warnings = warningsAbout(contract);
  const doubtful = new Set(warnings.map(({ line }) => line));
  const structured = [...rules.filter(({ rule }) => rule.kind !== "prose"), ...exclude, ...include];
  const observed = requirements.flatMap(({ text, observable }) =>
    observable ? { list: "evidence" as const, text } : [],
  );
  const enforced = new Set([...structured, ...observed].map(quoteLine));
  const limits = linesOf(contract)
    .filter(({ list }) => list !== "allowed")
    .map(quoteLine);
  const sections = {
    Enforced: limits.filter((line) => enforced.has(line)),
    "Prose, which the agent is told but the guard cannot check": limits.filter((line) => !enforced.has(line)),
  };
  for (const [title, all] of Object.entries(sections)) {
    const lines = all.filter((line) => !doubtful.has(line));
    if (lines.length > 0) print(`${title}:`, lines.map((line) => `\n  ${line}`).join(""));
  }
  if (warnings.length > 0) print(styled("yellow", "Probably not what you meant:"));
  for (const { line, advice } of warnings) print(`  ${line}\n    ${advice}`);
}
