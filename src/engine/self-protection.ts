// Finds the calls that would change the guard itself, or approve in the user's name.
import { posix } from "node:path";
import type { Effect, Step } from "../effects/effect.ts";
import type { Sweep } from "../effects/loss.ts";
import { parentOf } from "../effects/paths.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import { mentionedCode, parseApproval } from "./approval-command.ts";
import { below, realTarget } from "./path-overlap.ts";
import type { Places } from "./places.ts";
import type { Finding } from "./ruling.ts";

/** A contract's folder, in whichever project it lies. */
const GUARD_FOLDER = /\/\.execution-fidelity(?:\/|$)/i;
const FIXTURE_FOLDER = /(?:^|\/)(?:[\w-]*fixtures?_*|test-?data|_*tests?_*|specs?|e2e|examples?|templates?)(?:\/|$)/i;

const CHANGES_GUARD =
  /^(?:mode \S|(?:setup|install|uninstall|hook|receipts .*delete|rule (?:add|remove)|contract import)\b)/;

/** Codes have no vowels, so a prompt about `efg approve CODE` or "efg approve works" is none. */
const SPELT_CODE = /^[^AEIOU]+$/;

/** `efg rule add --session` can only add limits, so it needs no approval. */
export function tightensSession({ efg }: Step): boolean {
  return efg?.operands[0] === "rule" && efg.operands[1] === "add" && "session" in efg.options;
}

export function checkSelfProtection(call: ToolCall, step: Step, places: Places): Finding[] {
  if (tightensSession(step)) return checkWrites(step, places);
  const host = places.hosts.find(({ name }) => name === step.program);
  const operands = host ? operandsOf(step) : (step.efg?.operands.join(" ") ?? "");
  // Alone, `efg approve` and `efg allow` only list.
  const approvesItself = host ? sendsApproval(step, call) : /^(?:approve|allow) /.test(operands);
  if (approvesItself) return [{ decision: "block", reason: "self_approval", step }];
  const onlyShows = step.isDryRun && operands.startsWith("contract import");
  if (!onlyShows && (host?.disablingCommand ?? CHANGES_GUARD).test(operands))
    return [{ decision: "ask", reason: "guard_change", step }];
  return checkWrites(step, places);
}

function checkWrites(step: Step, places: Places): Finding[] {
  return step.effects
    .filter((effect) => changesGuardFiles(effect, step, places))
    .map((effect) => ({ decision: "ask", reason: "guard_change", step, effect }));
}

function operandsOf({ words }: Step): string {
  if (words.includes("--help") || words.includes("-h")) return "";
  return words.flatMap((word, index) => (index === 0 || word?.startsWith("-") ? [] : (word ?? "?"))).join(" ");
}

/** A host's CLI can send a message into this very session, from an argument, a pipe or a heredoc. */
function sendsApproval({ words }: Step, call: ToolCall): boolean {
  return spellsApproval(call) || words.some((word) => parseApproval(word ?? ""));
}

const spellsApproval = memoizeWeakly(
  (call: ToolCall) => call.kind === "shell" && SPELT_CODE.test(mentionedCode(call.command) ?? ""),
);

function changesGuardFiles(effect: Effect, step: Step, places: Places): boolean {
  if (effect.tag !== "write" && effect.tag !== "delete") return false;
  const target = realTarget(effect, step.effects, places);
  if (!target) return false;
  const { path, reach } = target;
  const isSettings = (spelt: string) => GUARD_FOLDER.test(spelt) || isHostSettings(spelt, reach === "tree", places);
  if (isSettings(path) || (effect.path?.path !== path && isSettings(effect.path?.path ?? ""))) return true;
  if (sweepsAway(effect, step, path, places)) return true;
  const removesTree = (reach === "tree" && effect.tag === "delete") || step.program === "mv";
  return splitAtStar(places.guardFiles).some(([file = "", ending]) => {
    if (removesTree && below(path, file, places) !== undefined) return true;
    const rest = below(file, path, places);
    return rest !== undefined && (ending === undefined || (rest.endsWith(ending) && !rest.includes("/")));
  });
}

const splitAtStar = memoizeWeakly((entries: string[]) => entries.map((entry) => entry.split("/*")));

const settingsOf = memoizeWeakly((hosts: Places["hosts"]) => {
  const files = hosts.flatMap(({ projectSettings }) => projectSettings.map((file) => `/${file}`));
  return { files, withFolders: [...files, ...files.map((file) => posix.dirname(file))] };
});

/** Whether the path is a project's hook settings, or with `isTree` their folder. */
function isHostSettings(path: string, isTree: boolean, places: Places): boolean {
  const { files, withFolders } = settingsOf(places.hosts);
  const folded = path.toLowerCase();
  const name = (isTree ? withFolders : files).find((each) => folded.endsWith(each));
  return name !== undefined && isProject(places.realPath(path.slice(0, 1 - name.length)), places);
}

/** Nobody starts a session in a fixture or a scratch repository, so a host's settings there are only test data. */
function isProject(folder: string, places: Places): boolean {
  const root = places.worktreeRootOf(folder) ?? places.root;
  if (below(folder, root, places) !== undefined) return true;
  const inside = below(root, folder, places);
  if (inside !== undefined) return !FIXTURE_FOLDER.test(inside) && !places.gitIgnored([folder]).has(folder);
  const isIn = (outer: string) => below(outer, folder, places) !== undefined;
  return isIn(places.home) || !places.tempFolders.some(isIn);
}

/** Whether `git clean` or `git stash` of `folder` would take away a contract or mode that was never committed. */
function sweepsAway(effect: Effect, step: Step, folder: string, places: Places): boolean {
  const sweep = sweepOf(effect, step);
  if (sweep === undefined) return false;
  return places.policyFiles.some((file) => {
    if (below(folder, file, places) === undefined || places.isGitTracked(file)) return false;
    if (sweep.spared.some((name) => `${file}/`.includes(`/${name.replace(/^\/|\/\**$/g, "")}/`))) return false;
    if (!sweep.entersFolders && !places.isGitTracked(parentOf(file))) return false;
    return places.gitIgnored([file]).size > 0 ? sweep.takesIgnored : sweep.takesUntracked;
  });
}

function sweepOf({ loses }: Effect, { shifts }: Step): Sweep | undefined {
  const stashed = shifts?.map((shift) => (shift.kind === "stash" ? shift.sweep : undefined));
  return loses?.find((loss) => loss.kind === "untracked") ?? stashed?.[0];
}
