// The world of a past session: today's disk where its folders are still there, and its own calls for what changed when.
import { existsSync } from "node:fs";
import type { Contract } from "../contract/contract.ts";
import type { Layer } from "../contract/policy.ts";
import { analyse } from "../effects/analyse.ts";
import type { Step } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import { checkoutOf } from "../effects/git/checkout.ts";
import { resolvePath } from "../effects/paths.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import type { Places } from "../engine/places.ts";
import { NOTHING_LEFT } from "../engine/stake.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import { WINDOWS_PATH } from "../hosts/payload.ts";
import type { Head } from "../hosts/transcript.ts";
import type { Allowance, World } from "../session/world.ts";
import type { Settings } from "../workspace/settings.ts";
import { diskFacts } from "./disk-facts.ts";
import { diskPlaces } from "./disk-places.ts";
import { type PastCosts, pastCosts } from "./loss/past-costs.ts";
import { findWorkspace, workspaceAt } from "./root.ts";
import { type WriteLog, writeLog } from "./write-log.ts";

/** What past sessions are tried under, whatever their own folders hold. Each contract is enforced. */
export interface ReplayTerms {
  contracts: Partial<Record<"project" | "user", Contract>>;
  allowances: Allowance[];
  settings: Settings;
}

export interface PastWorld extends World {
  /** The caller notes each call that ran. */
  writes: WriteLog;
  costs: PastCosts;
  /** From now on that folder is on this branch, whatever today's disk says. */
  checkOut(head: Head): void;
}

/** What is read from disk is remembered. Starting afresh at these limits keeps that from growing. */
const MAX_FOLDERS = 20;
const SESSIONS_PER_MEMORY = 200;
const MAX_COMMANDS = 2000;
const MAX_COMMAND_LENGTH = 2000;

/** Gives the world of a session that started in `cwd`. */
export function pastWorlds({ contracts, allowances, settings }: ReplayTerms): (cwd: string) => PastWorld {
  const known = new Map<string, ReturnType<typeof surroundingsOf>>();
  let sessions = 0;
  return (cwd) => {
    if (++sessions % SESSIONS_PER_MEMORY === 0 || known.size > MAX_FOLDERS) known.clear();
    const surroundings = known.get(cwd) ?? surroundingsOf(cwd, contracts, settings);
    known.set(cwd, surroundings);
    surroundings.checkOut(undefined);
    const writes = writeLog(surroundings.placesOf().realPath);
    const costs = pastCosts(surroundings.placesOf());
    return {
      costs,
      losses: { costsOf: costs.of, leftBehind: () => NOTHING_LEFT },
      ...surroundings,
      now: 0,
      writes,
      checkouts: () => writes,
      // In the real session nobody was sent back, so each turn ends where it did.
      settings: { ...settings, maxContinuations: 0 },
      // The state never leaves this process, so nothing need be hidden.
      session: { ref: "", hash: (text) => text },
      user: { isAgent: false, commandFile: () => undefined, allowances: () => allowances },
      digestOfFile: () => "0".repeat(64),
      efgCommand: (args) => ["efg", ...args].join(" "),
    };
  };
}

function surroundingsOf(cwd: string, contracts: ReplayTerms["contracts"], settings: Settings) {
  // Above a folder that is gone, such as a removed worktree, lies some other project's root.
  const workspace = existsSync(cwd) ? findWorkspace(cwd, settings) : workspaceAt(cwd, settings);
  const here = diskFacts(settings.env);
  const isForeign = here.platform !== "windows" && WINDOWS_PATH.test(cwd);
  const past = withPastHead(isForeign ? { ...here, platform: "windows" } : here);
  const { facts } = past;
  const placesIn = diskPlaces(workspace, settings, here);
  const [own, userWide] = [placesIn(), placesIn("user")].map((places) =>
    isForeign ? unseenPlaces(places, resolvePath(cwd, null, facts) ?? cwd) : places,
  ) as [Places, Places];

  const layerOf = (name: keyof typeof contracts): Layer => {
    const contract = contracts[name];
    const binding: Layer["binding"] = contract ? { status: "bound", contract } : { status: "unbound" };
    return { name, file: "", root: name === "project" ? own.root : undefined, binding, mode: "balanced" };
  };
  const layers: [Layer, Layer] = [layerOf("project"), layerOf("user")];
  return {
    facts,
    checkOut: past.checkOut,
    stepsOf: stepsOnce(facts, past.key),
    layersFor: () => layers,
    placesOf: (layer?: Layer) => (layer === undefined || layer.name === "project" ? own : userWide),
  };
}

/** `key` tells one state of the disk from another. */
function withPastHead(disk: Facts) {
  let head: (Head & { file: string }) | undefined;
  const facts: Facts = {
    ...disk,
    readFile: (path) => (path === head?.file ? `ref: refs/heads/${head.branch}` : disk.readFile(path)),
    kind: (path) => (path === head?.file ? "file" : disk.kind(path)),
  };
  const fileOf = memoize((cwd: string) => {
    const folder = resolvePath(cwd, null, disk) ?? cwd;
    const checkout = existsSync(cwd) ? checkoutOf(folder, disk) : undefined;
    return `${checkout?.gitDir ?? `${folder}/.git`}/HEAD`;
  });
  function checkOut(now: Head | undefined): void {
    head = now && { ...now, file: fileOf(now.cwd) };
  }
  return { facts, checkOut, key: () => `${head?.file} ${head?.branch}` };
}

/** For a transcript brought over from Windows: nothing on this disk is at its paths. */
function unseenPlaces(places: Places, root: string): Places {
  const unseen = { realPath: (path: string) => path, ignoresCase: () => true, gitIgnored: () => new Set<string>() };
  return { ...places, ...unseen, root, worktreeRootOf: () => undefined, siteOf: () => root };
}

/** Agents repeat themselves, and but for the branch the disk stands still during a replay. */
function stepsOnce(facts: Facts, headKey: () => string): (call: ToolCall) => Step[] {
  const known = new Map<string, Step[] | undefined>();
  return memoizeWeakly((call: ToolCall) => {
    if (call.kind !== "shell" || call.command.length > MAX_COMMAND_LENGTH) return analyse(call, facts);
    const key = `${headKey()} ${call.dialect} ${call.cwd}\0${call.command}`;
    const steps = known.get(key) ?? analyse(call, facts);
    if (known.size >= MAX_COMMANDS) known.clear();
    // Most commands come only once, so the steps are kept from the second time.
    known.set(key, known.has(key) ? steps : undefined);
    return steps;
  });
}
