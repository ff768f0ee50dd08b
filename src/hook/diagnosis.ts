// Looks at everything that must be right for the guard to act, and says how to fix what is not.

import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { quote } from "shell-quote";
import manifest from "../../package.json" with { type: "json" };
import { type Layer, resolvePolicy } from "../contract/policy.ts";
import { messageOf } from "../formats/user-error.ts";
import { HOST_NAMES, HOSTS, type HostName, hostNamed } from "../hosts/hosts.ts";
import { MissingHostError, runHost } from "../hosts/install/host-cli.ts";
import { installationOn } from "../hosts/install/installation.ts";
import { isCurrent } from "../hosts/install/plugin-copy.ts";
import { cliPath, pluginRoot } from "../plugin-root.ts";
import { openStore } from "../store/store.ts";
import type { Settings } from "../workspace/settings.ts";
import type { Workspace } from "../world/root.ts";
import { openSession } from "./open-session.ts";

interface Finding {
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
  last_fired?: string | null;
}

export interface Diagnosis {
  ok: boolean;
  checks: ({ name: string } & Finding)[];
  hosts: Partial<Record<HostName, HostFacts>>;
}

const pass = (detail: string): Finding => ({ status: "pass", detail });
const warn = (detail: string): Finding => ({ status: "warn", detail });
const fail = (detail: string): Finding => ({ status: "fail", detail });
const efg = (...args: string[]) => `\`${quote(["node", cliPath, ...args])}\``;

export async function diagnose(workspace: Workspace, settings: Settings): Promise<Diagnosis> {
  const checks: Diagnosis["checks"] = [];
  const hosts: Diagnosis["hosts"] = {};
  const check = async (name: string, look: () => Finding | Promise<Finding>) => {
    try {
      checks.push({ name, ...(await look()) });
    } catch (error) {
      checks.push({ name, ...fail(messageOf(error)) });
    }
  };
  await check("node", () => checkNode(settings));
  await check("plugin", checkPluginFiles);
  const { layers } = resolvePolicy(openSession({ cwd: workspace.root, settings }).world.layersFor([], []), [], "idle");
  for (const layer of layers) {
    await check("contract", () => checkContract(layer));
    await check("mode", () => checkMode(layer));
  }
  await check("receipts", () => checkReceipts(settings));
  for (const host of HOST_NAMES) {
    await check(host, async () => {
      hosts[host] = await factsOf(host, workspace, settings);
      return judgeHost(host, hosts[host]);
    });
  }
  return { ok: checks.every(({ status }) => status !== "fail"), checks, hosts };
}

/** Hosts start the `node` on PATH, which need not be the one running this. */
function checkNode({ env }: Settings): Finding {
  const version = runHost({ bin: "node", env, cwd: "." }, ["--version"]).trim().slice(1);
  const least = manifest.engines.node.replace(">=", "");
  const isOld = version.localeCompare(least, "en", { numeric: true }) < 0;
  return isOld ? fail(`The hooks need Node ${least} or later, and PATH has ${version}.`) : pass(version);
}

function checkPluginFiles(): Finding {
  const needed = HOSTS.flatMap(({ installer }) => [installer.manifest, installer.hooksFile ?? []].flat());
  const missing = needed.filter((file) => !existsSync(join(pluginRoot, file)));
  if (missing.length > 0) return fail(`${pluginRoot} lacks ${missing.join(", ")}. Build or download it again.`);
  return pass(`${manifest.version} in ${pluginRoot}`);
}

function checkContract({ name, file, binding }: Layer): Finding {
  if (binding.status === "bound") return pass(`${file} (${name} layer)`);
  if (binding.status === "invalid") return fail(binding.faults.join("\n"));
  return warn(`There is none here, so nothing is refused. Make one with ${efg("init")}.`);
}

function checkMode({ name, mode, modeSource = "the default", modeFault }: Layer): Finding {
  if (modeFault !== undefined) return fail(modeFault);
  if (mode === "balanced") return pass(`balanced, from ${modeSource}`);
  const enforce = efg("mode", "balanced", ...(name === "user" ? ["--global"] : []));
  return warn(`${mode}, from ${modeSource}, so nothing is refused. To enforce, run ${enforce}.`);
}

function checkReceipts({ persist, stateDir }: Settings): Finding {
  if (!persist) return warn("EFG_PERSIST is off, so there are no receipts, approval codes or evidence.");
  let nearest = stateDir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  // The last dot makes this fail for a file as well.
  accessSync(`${nearest}/.`, constants.W_OK);
  return pass(stateDir);
}

async function factsOf(host: HostName, { root }: Workspace, settings: Settings): Promise<HostFacts> {
  const installation = installationOn(hostNamed(host), settings.env, root);
  try {
    const host_version = installation.hostVersion();
    const plugin = await installation.inspect();
    if (plugin === undefined) return { host_version, installed: false };
    const last_fired = openStore(settings).lastFired(host)?.toISOString() ?? null;
    return { host_version, installed: true, ...plugin, current: isCurrent(plugin.folder), last_fired };
  } catch (error) {
    if (error instanceof MissingHostError) return { host_version: null, installed: false };
    throw new Error(`${messageOf(error)}\nTo repair it, run ${efg("install", "--host", host)}.`);
  }
}

function judgeHost(host: HostName, facts: HostFacts): Finding {
  const fix = `Run ${efg("install", "--host", host)}.`;
  if (facts.host_version === null) return warn(`\`${host}\` is not on PATH.`);
  if (!facts.installed) return warn(`The guard is not installed. ${fix}`);
  if (!facts.folder || !existsSync(facts.folder)) return fail(`Installed, but its files are gone. ${fix}`);
  if (!facts.enabled) return fail(`Installed, but switched off. ${hostNamed(host).installer.howToEnable}`);
  if (!facts.trusted) return fail(`Installed, but its hooks are not trusted, so they are skipped in silence. ${fix}`);
  const fired = facts.last_fired ? `A hook last fired at ${facts.last_fired}.` : "No hook has fired yet.";
  if (!facts.current)
    return warn(`Installed and trusted, but ${facts.version} there is another build. ${fired} ${fix}`);
  return (facts.last_fired ? pass : warn)(`Installed, trusted and current. ${fired}`);
}
