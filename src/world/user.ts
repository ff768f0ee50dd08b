// What the disk and the environment say about the user: whether they are there, their commands and their allowances.
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { LineFault } from "../contract/line.ts";
import { parseRule } from "../contract/rule.ts";
import { foldersUpFrom } from "../effects/paths.ts";
import { UserError } from "../formats/user-error.ts";
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { rulesIn } from "../session/requests/lines.ts";
import type { Allowance, User } from "../session/world.ts";
import type { Settings } from "../workspace/settings.ts";
import { KIB, readJson, readText } from "../workspace/user-files.ts";
import { entriesOf, orNothing, statsOf } from "./disk-facts.ts";

const MAX_FILE_BYTES = 256 * KIB;

export function diskUser(settings: Settings, host: Host | undefined, root: string): User {
  const isAgent = host !== undefined && isStartedByAgent(host, settings.env);
  return {
    isAgent,
    isUnattended: host?.isUnattended?.(settings.env),
    commandFile: (name) => host && commandFile(name, host, settings, root),
    allowances() {
      // A fault here means more questions, never fewer. `efg allow` names it.
      const kept = orNothing(() => readAllowances(settings)) ?? [];
      const flagged = isAgent ? [] : (orNothing(() => flaggedRules(settings)) ?? []);
      return [...kept, ...flagged.map((rule) => ({ rule }))];
    },
  };
}

/** A host hands its own environment on to its hooks, and with it the marks of an agent's shell that started it. */
function isStartedByAgent(host: Host, env: NodeJS.ProcessEnv): boolean {
  const marksOf = ({ name, variables }: Host) =>
    name === host.name && variables.onlyInShell
      ? variables.onlyInShell.every((mark) => env[mark])
      : variables.agentShell.some((mark) => env[mark]);
  return HOSTS.some(marksOf);
}

function commandFile(name: string, host: Host, { env, home }: Settings, root: string) {
  const [plugin = "", ...rest] = name.split(":");
  const spelled = (host.files(env, home).commands ?? []).flatMap((pattern) => {
    if (!pattern.includes("PLUGIN")) return pattern.replace(/NAME(?!.*NAME)/, name.replaceAll(":", "/"));
    const [owner, own] = rest.length > 0 ? [plugin, rest.join("/")] : ["*", name];
    return pattern.replace(/PLUGIN(.*)NAME/, `${owner}$1${own}`);
  });
  const paths = spelled.flatMap((path) =>
    isAbsolute(path) ? path : foldersUpFrom(root).map((folder) => join(folder, path)),
  );
  for (const path of paths.flatMap(expanded)) {
    const text = existsSync(path) ? orNothing(() => readText(path, MAX_FILE_BYTES)) : undefined;
    // Unlike the time of its last write, this one cannot be set back.
    if (text !== undefined) return { text, changedAt: Math.floor(statsOf(path)?.ctimeMs ?? Infinity) };
  }
  return undefined;
}

/** A folder named `*` stands for any, the last in order first, as the newest version of a plugin is. */
function expanded(path: string): string[] {
  const [, before, after = ""] = /^(.*?)[\\/]\*([\\/].*)$/.exec(path) ?? [];
  if (before === undefined) return [path];
  const names = entriesOf(before).map(({ name }) => name);
  return names.toReversed().flatMap((name) => expanded(join(before, name) + after));
}

/** What `--allow` or `EFG_ALLOW` names. Commas part its rules. */
function flaggedRules({ allow }: Settings): string[] {
  return allow === undefined
    ? []
    : withSource("--allow or EFG_ALLOW", () => allow.split(/,(?![^{]*})/).flatMap(rulesIn));
}

export function allowancesFile({ userLayer }: Settings): string {
  return join(userLayer, "allowed.json");
}

/** The file maps each project's folder to its rules. */
export function readAllowances(settings: Settings): Required<Allowance>[] {
  const file = allowancesFile(settings);
  const projects = existsSync(file) ? readJson(file, MAX_FILE_BYTES) : {};
  const isList = (rules: unknown): rules is string[] =>
    Array.isArray(rules) && rules.every((rule) => typeof rule === "string");
  if (typeof projects !== "object" || projects === null || !Object.values(projects).every(isList)) {
    throw new UserError(`${file}: must map each project's folder to a list of rules.`);
  }
  const all = Object.entries(projects).flatMap(([root, rules]) => (rules as string[]).map((rule) => ({ root, rule })));
  for (const { rule } of all) withSource(file, () => parseRule(rule));
  return all;
}

export function withSource<Value>(source: string, read: () => Value): Value {
  try {
    return read();
  } catch (fault) {
    throw fault instanceof LineFault ? new UserError(`${source}: ${fault.message}`) : fault;
  }
}
