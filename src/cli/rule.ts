// `efg rule`: adds, lists and removes the lines of the project's contract, the user's own or a session's.

import { type Command, Option } from "commander";
import { FIELDS, type Line, type ListName, linesNamed, linesOf, quoteLine } from "../contract/contract.ts";
import { hasLine, listFor, withLines, withoutLines } from "../contract/edit.ts";
import { describeLayer, type Layer } from "../contract/policy.ts";
import { reviewContract } from "../engine/review/review.ts";
import { UserError } from "../formats/user-error.ts";
import { isAgentShell } from "../hook/open-session.ts";
import { linesToAdd } from "../session/limits.ts";
import { StoreError } from "../store/store-error.ts";
import { requireContract } from "../workspace/contract-file.ts";
import { planEdit } from "../workspace/write-contract.ts";
import {
  type LayerOptions,
  layersAt,
  layerToEdit,
  printReviewed,
  settleMode,
  withLayerOptions,
} from "./contract-lines.ts";
import { print, printJson, styled } from "./output.ts";
import { openChosenSession } from "./shared-options.ts";

interface Options extends LayerOptions {
  ask?: boolean;
  session?: boolean;
  list?: ListName;
  json?: boolean;
}

export function define(command: Command): void {
  const listOption = (description: string) => new Option("--list <name>", description).choices(Object.keys(FIELDS));
  withLayerOptions(command.command("add"))
    .description("Add rules, and show what each does. The contract is made if there is none.")
    .argument("<rule...>", "each as one quoted argument, such as 'action:push ref:$DEFAULT'")
    .addOption(new Option("--ask", "ask the user, where the default is to forbid").conflicts("list"))
    .addOption(listOption("the list to add to, such as include for a path: entry"))
    .option("--session", "hold the latest session to it, and change no file")
    .action((texts, options) => (options.session ? addToSession : add)(texts, options));
  withLayerOptions(command.command("list"), "show only your own layer")
    .description("List the lines of every layer that holds here.")
    .option("--json", "print JSON")
    .action(list);
  withLayerOptions(command.command("remove"))
    .description("Remove rules. Comments stay.")
    .argument("<rule...>", "each by its text, its name, or a start of its text that no other has")
    .addOption(listOption("the list to remove from, if several hold the rule"))
    .option("--session", "lift a limit of the latest session")
    .action((names, options) => (options.session ? removeFromSession : remove)(names, options));
}

async function add(texts: string[], options: Options): Promise<void> {
  const layer = layerToEdit(options);
  const lines = texts.map((text) => ({ list: listFor(text, options), text: text.trim() }));
  const { before, after, write } = planEdit(layer.file, (text) => withLines(text, lines, layer.file));
  const fresh = lines.filter((line) => !hasLine(before, line)).map(quoteLine);
  if (fresh.length === 0) {
    print(`${layer.file} has that already.`);
    return;
  }
  write();
  print(styled("green", "Added"), ` to ${layer.file}:`);
  for (const line of reviewContract(after)) if (fresh.includes(quoteLine(line))) printReviewed(line, true);
  await settleMode(layer, options);
}

function addToSession(texts: string[], options: Options): void {
  const lines = linesToAdd(texts, options);
  const { cwd, settings, commit } = sessionAt(options);
  try {
    commit({ kind: "tighten", isTerminal: true, cwd, lines });
  } catch (error) {
    // An agent's sandbox may keep it from the state folder. The hook after this command then records the lines.
    if (!(error instanceof StoreError && isAgentShell(settings.env))) throw error;
  }
  print(styled("green", "Added"), " to this session's limits:");
  for (const line of lines) print(`  ${quoteLine(line)}`);
}

function removeFromSession(names: string[], options: Options): void {
  const { cwd, settings, commit } = sessionAt(options);
  if (isAgentShell(settings.env)) throw new UserError("only the user can lift a limit, and this is the agent's shell.");
  const { revoked = 0 } = commit({ kind: "lift", isTerminal: true, cwd, names }).outcome;
  if (revoked === 0) throw new UserError("this session has no such limit. `efg rule list` shows each layer's.");
  print(styled("green", "Removed"), ` ${revoked} from this session's limits.`);
}

function sessionAt(options: Options) {
  if (options.global || options.contract !== undefined)
    throw new UserError("--session goes with neither --global nor --contract.");
  const session = openChosenSession({ cwd: options.cwd });
  if (session.ref === undefined) throw new UserError("no session has run in this workspace.");
  return session;
}

function sessionLayersAt(options: Options): Layer[] {
  const { ref, cwd, preview } = openChosenSession({ cwd: options.cwd });
  if (ref === undefined) return [];
  const { policy } = preview({ kind: "policy", isTerminal: true, cwd });
  return policy.layers.filter(({ name }) => name === "session");
}

function list(options: Options): void {
  const layers = [...layersAt(options), ...sessionLayersAt(options)].filter(
    ({ name, binding }) => binding.status !== "unbound" && (name === "user" || !options.global),
  );
  const listed = layers.map((layer) => ({
    layer,
    lines: layer.binding.status === "bound" ? linesOf(layer.binding.contract) : [],
    faults: layer.binding.status === "invalid" ? layer.binding.faults : [],
  }));
  if (listed.some(({ faults }) => faults.length > 0)) process.exitCode = 1;
  if (options.json) {
    printJson(
      listed.map(({ layer: { name, file, mode }, lines, faults }) => ({
        layer: name,
        file,
        mode,
        lines,
        errors: faults,
      })),
    );
    return;
  }
  if (listed.length === 0) print("No contract holds here.");
  for (const { layer, lines, faults } of listed) {
    print(styled("bold", `In ${describeLayer(layer)}`), ` (${[layer.file, layer.mode].filter(Boolean).join(", ")}):`);
    for (const line of lines) print(`  ${line.list.padEnd(15)}${line.text}`);
    for (const fault of faults) print(`  ${fault}`);
  }
}

function remove(names: string[], options: Options): void {
  const { file } = layerToEdit(options);
  const contract = requireContract(file);
  const lines = names.map((name): Line => {
    const found = linesNamed(contract, name).filter(({ list }) => list === (options.list ?? list));
    const [line] = found;
    if (line === undefined)
      throw new UserError(`${file}: has no line "${name}". \`efg rule list\` shows each layer's.`);
    if (found.every((other) => quoteLine(other) === quoteLine(line))) return line;
    throw new UserError(
      `"${name}" could be any of these. Say more, or give --list:\n${found.map(quoteLine).join("\n")}`,
    );
  });
  planEdit(file, (text) => withoutLines(text, lines, file)).write();
  print(styled("green", "Removed"), ` from ${file}:`);
  for (const line of lines) print(`  ${quoteLine(line)}`);
}
