// `efg rule`: adds, lists and removes the lines of the project's contract or the user's own.
import { type Command, Option } from "commander";
import { FIELDS, type Line, type ListName, linesNamed, linesOf, quoteLine } from "../contract/contract.ts";
import { hasLine, withLines, withoutLines } from "../contract/edit.ts";
import { describeLayer } from "../contract/policy.ts";
import { reviewContract } from "../engine/contract-review.ts";
import { UserError } from "../formats/user-error.ts";
import { planEdit } from "../workspace/contract-edit.ts";
import { requireContract } from "../workspace/contract-file.ts";
import {
  type LayerOptions,
  layersAt,
  layerToEdit,
  printReviewed,
  warnIfIdle,
  withLayerOptions,
} from "./contract-lines.ts";
import { print, printJson, styled } from "./output.ts";

interface Options extends LayerOptions {
  ask?: boolean;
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
    .action(add);
  withLayerOptions(command.command("list"), "show only your own layer")
    .description("List the lines of every layer that holds here.")
    .option("--json", "print JSON")
    .action(list);
  withLayerOptions(command.command("remove"))
    .description("Remove rules. Comments stay.")
    .argument("<rule...>", "each by its text, its name, or a start of its text that no other has")
    .addOption(listOption("the list to remove from, if several hold the rule"))
    .action(remove);
}

function add(texts: string[], options: Options): void {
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
  warnIfIdle(layer);
}

function listFor(text: string, { list, ask }: Options): ListName {
  if (list !== undefined) return list;
  if (/^\s*evidence:/i.test(text)) return "evidence";
  if (/^\s*path:/i.test(text))
    throw new UserError(`"${text}" belongs in the scope. Give --list include or --list exclude.`);
  return ask || /\sunless:asked\b/i.test(text) ? "requires_user" : "forbidden";
}

function list(options: Options): void {
  const layers = layersAt(options).filter(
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
    print(styled("bold", `In ${describeLayer(layer)}`), ` (${layer.file}, ${layer.mode}):`);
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
