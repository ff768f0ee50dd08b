// Finds the calls that would change the guard itself, or approve in the user's name.
import type { Effect, Step } from "../effects/effect.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import { mentionedCode, parseApproval } from "./approval-command.ts";
import { below, realTarget } from "./path-overlap.ts";
import type { Places } from "./places.ts";
import type { Finding } from "./ruling.ts";
import { sweepsAway } from "./untracked-sweep.ts";

/** Guard and hook settings, in whichever project they lie. */
const PROJECT_SETTINGS =
  /\/(?:\.execution-fidelity(?:\/.*)?|\.claude\/settings(?:\.local)?\.json|\.codex\/(?:config\.toml|hooks\.json))$/i;
const SETTINGS_FOLDER = /\/\.(?:claude|codex)$/i;

const CHANGING_COMMANDS = new Map([
  ["efg", /^(?:mode \S|(?:install|uninstall|hook|receipts .*delete)\b)/],
  ["claude", /\bplugins? (?:marketplace )?(?:uninstall|remove|rm|disable)\b/],
  ["codex", /\b(?:plugins? (?:marketplace )?(?:uninstall|remove|rm|disable)|features disable)\b/],
]);

/** Codes have no vowels, so a prompt about `efg approve CODE` or "efg approve works" is none. */
const SPELT_CODE = /^[^AEIOU]+$/;

export function checkSelfProtection(call: ToolCall, step: Step, places: Places): Finding[] {
  const operands = operandsOf(step);
  if (approvesItself(step, operands, call)) return [{ decision: "block", reason: "self_approval", step }];
  if (CHANGING_COMMANDS.get(step.program ?? "")?.test(operands)) {
    return [{ decision: "ask", reason: "guard_change", step }];
  }
  return step.effects
    .filter((effect) => changesGuardFiles(effect, step, places))
    .map((effect) => ({ decision: "ask", reason: "guard_change", step, effect }));
}

function operandsOf({ program = "", words, efg }: Step): string {
  if (program === "efg") return efg?.operands.join(" ") ?? "";
  if (!CHANGING_COMMANDS.has(program) || words.includes("--help") || words.includes("-h")) return "";
  return words.flatMap((word, index) => (index === 0 || word?.startsWith("-") ? [] : (word ?? "?"))).join(" ");
}

function approvesItself({ program, words }: Step, operands: string, call: ToolCall): boolean {
  // `efg approve` alone only lists what is waiting.
  if (program === "efg") return operands.startsWith("approve ");
  if (program !== "claude" && program !== "codex") return false;
  // A host's CLI can send a message into this very session, from an argument, a pipe or a heredoc.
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
  if (PROJECT_SETTINGS.test(path) || PROJECT_SETTINGS.test(effect.path?.path ?? "")) return true;
  if (reach === "tree" && SETTINGS_FOLDER.test(path)) return true;
  if (sweepsAway(effect, step, path, places)) return true;
  const removesTree = (reach === "tree" && effect.tag === "delete") || step.program === "mv";
  return places.guardFiles.some(
    (file) => below(file, path, places) !== undefined || (removesTree && below(path, file, places) !== undefined),
  );
}
