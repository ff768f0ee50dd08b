// `efg explain`: what a command would do, and what the guard would decide.
import type { Command } from "commander";
import type { ShellDialect, ToolCall } from "../effects/tool-call.ts";
import { printable } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { explainerFor } from "../guard/explain.ts";
import { printExplanation } from "./explanation.ts";
import { printJson } from "./output.ts";
import { hostOption, resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

interface Options extends SharedOptions {
  event?: string;
  host?: string;
  shell: ShellDialect;
  batch?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  const shell = command.createOption("--shell <shell>", "the command's language").choices(["bash", "powershell"]);
  command
    .description("Show each part of a command with its effects, and the decision. Nothing is run or stored.")
    .argument("[command]", "the command, as one quoted argument")
    .allowExcessArguments()
    .option("--event <file>", "explain the tool call in a saved hook event")
    .option("--batch", 'read JSON Lines ({"command", "cwd", "shell"}) and answer each with one line')
    .option("--json", "print JSON, as happens anyway when the output is piped")
    .addOption(shell.default("bash"))
    .addOption(hostOption("the host that sent the event (default: told from the event)"));
  withSharedOptions(command).action(explain);
}

async function explain(text: string | undefined, options: Options, { args }: Command): Promise<void> {
  if ([...args, options.event, options.batch].filter((input) => input !== undefined).length !== 1) {
    throw new UserError('give one of: a command in quotes, as in efg explain "npm install"; --event FILE; or --batch.');
  }
  const { cwd, settings } = resolveOptions(options, { mustFindNamedContract: true });
  if (options.batch) return explainBatch(options);
  const call: ToolCall =
    text === undefined
      ? await savedCall(options)
      : { tool: "Bash", kind: "shell", command: text, cwd, dialect: options.shell };
  const explainCall = await explainerFor(call.cwd, settings);
  const explanation = explainCall(call);
  if (options.json || !process.stdout.isTTY) printJson(explanation);
  else printExplanation(explanation);
}

async function savedCall(options: Options): Promise<ToolCall> {
  const { readSavedEvent } = await import("../hook/saved-event.ts");
  const { event } = readSavedEvent(options.event ?? "", options);
  if (event && "call" in event) return event.call;
  throw new UserError(`${options.event}: holds no tool call. Use \`efg check\` for other events.`);
}

async function explainBatch(options: Options): Promise<void> {
  const { cwd, settings } = resolveOptions(options);
  const { explainLines } = await import("../guard/explain-batch.ts");
  const { createInterface } = await import("node:readline");
  // Lines that arrive before the iterator exists would be lost.
  const lines = createInterface({ input: process.stdin, crlfDelay: Infinity })[Symbol.asyncIterator]();
  for await (const answer of explainLines(lines, cwd, settings)) {
    if ("error" in answer) process.exitCode = 1;
    console.log(printable(JSON.stringify(answer)));
  }
}
