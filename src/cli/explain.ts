// `efg explain`: what a command would do, and what the guard would decide.
import type { Command } from "commander";
import { describeOrigin } from "../contract/policy.ts";
import type { ShellDialect } from "../effects/tool-call.ts";
import { memoize } from "../formats/memoize.ts";
import { excerpt, printable } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { openSession, requireReadableModes } from "../hook/open-session.ts";
import type { HostEvent } from "../hosts/host-event.ts";
import type { ExplainedPart } from "../session/explanation.ts";
import { type Explanation, eventBefore, explanationOf } from "../session/explanation.ts";
import type { Settings } from "../workspace/settings.ts";
import { inColour, print, printJson, styled } from "./output.ts";
import { hostOption, resolveOptions, type SharedOptions, sessionOfEvent, withSharedOptions } from "./shared-options.ts";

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
  withSharedOptions(command, "the calling agent's, or none").action(explain);
}

async function explain(text: string | undefined, options: Options, { args }: Command): Promise<void> {
  if ([...args, options.event, options.batch].filter((input) => input !== undefined).length !== 1) {
    throw new UserError('give one of: a command in quotes, as in efg explain "npm install"; --event FILE; or --batch.');
  }
  const { cwd, settings } = resolveOptions(options, { mustFindNamedContract: true });
  if (options.batch) return explainBatch(cwd, options, settings);
  const typed = text === undefined ? undefined : shellEvent(text, cwd, options.shell);
  const event = typed ?? (await savedCall(options));
  const explanation = explainerFor(event, options, settings)(event);
  if (options.json || !process.stdout.isTTY) printJson(explanation);
  else printExplanation(explanation);
}

function shellEvent(command: string, cwd: string, dialect: ShellDialect): HostEvent {
  return eventBefore({ tool: "Bash", kind: "shell", command, cwd, dialect });
}

/** Reads the session and the workspace of the first event once, for any number of calls there. */
function explainerFor(first: HostEvent, options: Options, settings: Settings): (event: HostEvent) => Explanation {
  const { world, preview } = openSession({ ref: sessionOfEvent(first, options, settings), cwd: first.cwd, settings });
  return (event) => {
    const outcome = preview(event);
    requireReadableModes(outcome);
    return explanationOf(outcome, world.placesOf());
  };
}

async function savedCall(options: Options): Promise<HostEvent> {
  const { readSavedEvent } = await import("../hook/saved-event.ts");
  const { event } = readSavedEvent(options.event ?? "", options);
  if (event && "call" in event) return { ...event, ...eventBefore(event.call), sessionId: event.sessionId };
  throw new UserError(`${options.event}: holds no tool call. Use \`efg check\` for other events.`);
}

/** A line that cannot be read gives `{ error }`, so that the answers stay in step with the lines. */
async function explainBatch(defaultCwd: string, options: Options, settings: Settings): Promise<void> {
  const { readBatchLine } = await import("../hook/saved-event.ts");
  const { createInterface } = await import("node:readline");
  const explainerAt = memoize((cwd) => explainerFor(shellEvent("", cwd, "bash"), options, settings));
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (line.trim() === "") continue;
    try {
      const { command, cwd, shell } = readBatchLine(line, `line ${number}`, defaultCwd);
      console.log(printable(JSON.stringify(explainerAt(cwd)(shellEvent(command, cwd, shell ?? options.shell)))));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      console.log(printable(JSON.stringify({ error: error.message })));
      process.exitCode = 1;
    }
  }
}

function printExplanation({ parts, decision, would, mode, contract_status, message }: Explanation): void {
  for (const part of parts) printPart(part);
  const setting = `${mode} mode, ${contract_status === "unbound" ? "no contract" : `contract ${contract_status}`}`;
  print("\nDecision: ", inColour(decision), ` (${setting}${would ? `; balanced would ${would}` : ""})`);
  if (message !== undefined && contract_status === "invalid") print(message);
}

function printPart({ text, depth, route, effects, meets }: ExplainedPart): void {
  const indent = "  ".repeat(depth);
  print(indent, styled("bold", excerpt(text)), styled("dim", route.length > 0 ? `  from ${route.at(-1)}` : ""));
  for (const { tag, targets, path, host, ref } of effects) {
    const unresolved = [path, host, ref].includes(null) ? ["(unresolved)"] : [];
    print(`${indent}    ${tag.padEnd(21)}`.concat([...targets, ...unresolved].join(", ")).trimEnd());
  }
  for (const { decision, rule, reason, layer, project, mode, stake } of meets) {
    print(
      `${indent}    `,
      inColour(decision, `→ ${decision}`),
      ` ${rule ?? reason.replaceAll("_", " ")}`,
      styled("dim", layer && mode ? `  (${describeOrigin({ layer, project, mode })})` : ""),
    );
    if (stake) print(`${indent}      ${stake}`);
  }
}
