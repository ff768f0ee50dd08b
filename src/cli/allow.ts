// `efg allow` and `efg revoke`: what the user allows in a project for good, and what stands granted in its session.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { jsonText } from "../formats/json-text.ts";
import { UserError } from "../formats/user-error.ts";
import { isAgentShell, openSession } from "../hook/open-session.ts";
import { isRevokedBy, rulesIn } from "../session/requests/lines.ts";
import type { Allowance } from "../session/world.ts";
import type { Settings } from "../workspace/settings.ts";
import { allowancesFile, readAllowances, withSource } from "../world/user.ts";
import { print, printJson, withOwnName } from "./output.ts";
import { openChosenSession, type SharedOptions, withSharedOptions } from "./shared-options.ts";

interface Options extends SharedOptions {
  always?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("Stop being asked about something in this project. With no rule, list what stands granted.")
    .argument("[rule...]", "actions such as `push comment`, or one rule such as `push ref:main`")
    .option("--always", "keep it until it is revoked")
    .option("--json", "list as JSON");
  withSharedOptions(command).action(allow);
}

export function defineRevoke(command: Command): void {
  command
    .description("Take back what was allowed in this project, or granted in its session.")
    .argument("[rule...]", "as given to `efg allow`; with none, everything");
  withSharedOptions(command).action(revoke);
}

function open(options: SharedOptions) {
  const session = openChosenSession(options);
  const { cwd, settings } = session;
  const { root } = openSession({ cwd, settings }).world.placesOf();
  return { ...session, root, kept: readAllowances(settings) };
}

async function allow(words: string[], options: Options): Promise<void> {
  const { cwd, settings, root, kept, preview } = open(options);
  if (words.length === 0 && !options.always) {
    const { granted = [] } = preview({ kind: "status", isTerminal: true, cwd });
    if (options.json) return printJson(granted);
    return print(granted.length === 0 ? "Nothing stands granted here." : granted.join("\n"));
  }
  if (isAgentShell(settings.env)) throw new UserError("only the user can allow, and this is the agent's shell.");
  const rules = withSource("allow", () => rulesIn(words.join(" ")));
  if (!options.always) {
    const inChat = `For one session, send \`efg allow ${words.join(" ")}\` in the chat.`;
    throw new UserError(`add --always to keep this for the project. ${inChat}`);
  }
  await writeAllowances(settings, [...kept, ...rules.map((rule) => ({ root, rule }))]);
  print(`Allowed in ${root}: ${rules.join(", ")}`);
  print(withOwnName(`It is kept in ${allowancesFile(settings)} until \`efg revoke\` takes it back.`));
}

async function revoke(words: string[], options: SharedOptions): Promise<void> {
  const { cwd, settings, root, kept, state, commit } = open(options);
  const rules = words.length === 0 ? [] : withSource("revoke", () => rulesIn(words.join(" ")));
  const left = kept.filter((allowance) => allowance.root !== root || !isRevokedBy(rules, allowance.rule));
  if (left.length < kept.length) await writeAllowances(settings, left);
  const inSession = state ? (commit({ kind: "revoke", isTerminal: true, cwd, rules }).outcome.revoked ?? 0) : 0;
  const count = kept.length - left.length + inSession;
  if (count === 0) throw new UserError("nothing like that stands granted here. `efg allow` lists what does.");
  print(`Revoked ${count}.`);
}

async function writeAllowances(settings: Settings, allowances: Required<Allowance>[]): Promise<void> {
  const projects: Record<string, string[]> = {};
  for (const { root, rule } of allowances) projects[root] = [...new Set([...(projects[root] ?? []), rule])];
  const { default: writeFileAtomic } = await import("write-file-atomic");
  mkdirSync(dirname(allowancesFile(settings)), { recursive: true });
  await writeFileAtomic(allowancesFile(settings), jsonText(projects));
}
