// `efg doctor`: looks at everything that must be right for the guard to act, and says how to fix what is not.

import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { quote } from "shell-quote";
import manifest from "../../package.json" with { type: "json" };
import { describeLayer, type Layer, resolvePolicy } from "../contract/policy.ts";
import { messageOf } from "../formats/user-error.ts";
import { openSession } from "../hook/open-session.ts";
import { HOSTS, type HostName } from "../hosts/hosts.ts";
import { Installation } from "../hosts/install/installation.ts";
import { recordedNode } from "../hosts/install/plugin-copy.ts";
import { isOlder } from "../hosts/payload.ts";
import { cliPath, pluginRoot } from "../plugin-root.ts";
import { openStore } from "../store/store.ts";
import type { Settings } from "../workspace/settings.ts";
import type { Workspace } from "../world/root.ts";
import { print, printJson, styled } from "./output.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

const COLOURS = { pass: "green", warn: "yellow", fail: "red" } as const;

export function define(command: Command): void {
  withSharedOptions(command)
    .option("--json", "print one JSON document")
    .action(async (options: SharedOptions & { json?: boolean }) => {
      const { workspace, settings } = resolveOptions(options);
      const diagnosis = await diagnose(workspace, settings);
      process.exitCode = diagnosis.ok ? 0 : 1;
      if (options.json) return printJson(diagnosis);
      for (const { name, status, detail } of diagnosis.checks) {
        print(styled(COLOURS[status], status), `  ${name.padEnd(8)}  ${detail}`);
      }
    });
}

interface Verdict {
  status: "pass" | "warn" | "fail";
  detail: string;
}

interface HostFacts {
  host_version: string | null;
  installed: boolean;
  version?: string;
  folder?: string;
  enabled?: boolean;
  trusted?: boolean;
  current?: boolean;
  /** The Node that was recorded at install, if it is still there. */
  node?: string | null;
  last_fired?: string | null;
}

interface Diagnosis {
  ok: boolean;
  checks: ({ name: string } & Verdict)[];
  hosts: Partial<Record<HostName, HostFacts>>;
}

const pass = (detail: string): Verdict => ({ status: "pass", detail });
const warn = (detail: string): Verdict => ({ status: "warn", detail });
const fail = (detail: string): Verdict => ({ status: "fail", detail });
const efg = (...args: string[]) => `\`${quote(["node", cliPath, ...args])}\``;

async function diagnose(workspace: Workspace, settings: Settings): Promise<Diagnosis> {
  const checks: Diagnosis["checks"] = [];
  const hosts: Diagnosis["hosts"] = {};
  const check = async (name: string, look: () => Verdict | Promise<Verdict>) => {
    try {
      checks.push({ name, ...(await look()) });
    } catch (error) {
      checks.push({ name, ...fail(messageOf(error)) });
    }
  };
  await check("plugin", checkPluginFiles);
  const { layers } = resolvePolicy(openSession({ cwd: workspace.root, settings }).world.layersFor([], []), [], "idle");
  for (const layer of layers) {
    await check("contract", () => checkContract(layer));
    await check("mode", () => checkMode(layer));
  }
  await check("receipts", () => checkReceipts(settings));
  for (const host of HOSTS) {
    const facts: HostFacts = { host_version: null, installed: false };
    hosts[host.name] = facts;
    await check(host.name, () => checkHost(new Installation(host, settings.env, workspace.root), facts, settings));
  }
  await check("node", () => checkNode(Object.values(hosts), settings));
  return { ok: checks.every(({ status }) => status !== "fail"), checks, hosts };
}

/**
 * Hooks start the Node that was recorded at install.
 * Without one they try the host's PATH, of which ours is a guess.
 */
function checkNode(hosts: HostFacts[], { env }: Settings): Verdict {
  const nodes = [...new Set(hosts.filter(({ installed }) => installed).map(({ node }) => node ?? "node"))];
  const least = manifest.engines.node.replace(">=", "");
  const cure = `To record a Node for them, run ${efg("setup")}.`;
  const found: string[] = [];
  for (const bin of nodes.length > 0 ? nodes : [process.execPath]) {
    const { stdout } = spawnSync(bin, ["--version"], { env, encoding: "utf8" });
    const version = stdout?.trim().slice(1);
    if (!version) return fail(`The hooks have no Node that starts. ${cure}`);
    if (isOlder(version, least)) return fail(`The hooks need Node ${least} or later, and get ${version}. ${cure}`);
    found.push(`${version} (${bin})`);
  }
  if (!nodes.includes("node")) return pass(found.join(", "));
  return warn(`The hooks look for Node on the host's PATH, where a desktop app may have none. ${cure}`);
}

function checkPluginFiles(): Verdict {
  const needed = HOSTS.flatMap(({ installer }) => [installer.manifest, installer.hooksFile ?? []].flat());
  const missing = needed.filter((file) => !existsSync(join(pluginRoot, file)));
  if (missing.length > 0) return fail(`${pluginRoot} lacks ${missing.join(", ")}. Build or download it again.`);
  return pass(`${manifest.version} in ${pluginRoot}`);
}

function checkContract({ name, file, binding }: Layer): Verdict {
  if (binding.status === "bound") return pass(`${file} (${name} layer)`);
  if (binding.status === "invalid") return fail(binding.faults.join("\n"));
  return warn(`There is none here, so nothing is refused. To guard every project, run ${efg("setup")}.`);
}

function checkMode(layer: Layer): Verdict {
  const { name, root = "", isVisited, mode, ownMode, modeSource = "the default", modeFault } = layer;
  if (modeFault !== undefined) return fail(modeFault);
  if (mode === "balanced") return pass(`balanced, from ${modeSource} (${name} layer)`);
  const where = name === "user" ? ["--global"] : isVisited ? ["--cwd", root] : [];
  const cure = [ownMode && `drop ${modeSource}`, ownMode !== "balanced" && `run ${efg("mode", "balanced", ...where)}`];
  const effect = `${mode}, from ${modeSource}, so ${describeLayer(layer)} refuses nothing`;
  return warn(`${effect}. To enforce it, ${cure.filter(Boolean).join(" and ")}.`);
}

function checkReceipts({ persist, stateDir }: Settings): Verdict {
  if (!persist) return warn("EFG_PERSIST is off, so there are no receipts, approval codes or evidence.");
  let nearest = stateDir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  // The last dot makes this fail for a file as well.
  accessSync(`${nearest}/.`, constants.W_OK);
  const { blocks, bavail } = statfsSync(nearest);
  // Some network and virtual file systems report no blocks at all.
  if (blocks > 0 && bavail === 0) return fail(`The disk that holds ${stateDir} is full. Free some space.`);
  return pass(stateDir);
}

/** Fills in `facts` as far as they can be learnt. */
async function checkHost(installation: Installation, facts: HostFacts, settings: Settings): Promise<Verdict> {
  const { name } = installation.host;
  const install = efg("install", "--host", name);
  const fix = `Run ${install}.`;
  if (!installation.isHostThere()) return warn(`\`${name}\` is not on PATH.`);
  facts.host_version = installation.version();
  const advice = installation.upgradeAdvice();
  const plugin = await installation.inspect().catch((error) => {
    throw new Error(`${messageOf(error)}\n${advice || `To repair it, run ${install}.`}`);
  });
  if (plugin === undefined) return warn(`The guard is not installed. ${fix}`);

  const { version, folder, enabled, trusted } = plugin;
  const current = installation.isCurrent(folder);
  const firedAt = openStore(settings).lastFired(name);
  const lastFired = firedAt?.toISOString() ?? null;
  const node = recordedNode(folder) ?? null;
  Object.assign(facts, { installed: true, version, folder, enabled, trusted, current, node, last_fired: lastFired });
  const fault = installation.faultOf(plugin, fix);
  if (fault !== undefined) return fail(`Installed, but ${fault} ${advice}`.trim());
  const doubt = installation.doubt(firedAt);
  if (doubt) return fail(doubt);
  const fired = lastFired ? `A hook last fired at ${lastFired}.` : "No hook has fired yet.";
  if (!current) return warn(`Installed and trusted, but ${version} there is another build. ${fired} ${fix}`);
  return (lastFired && !advice ? pass : warn)(`Installed, trusted and current. ${fired} ${advice}`.trim());
}
