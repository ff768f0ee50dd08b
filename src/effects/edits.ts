// What a file would hold after a call, where the call itself tells.
import { diskAfter } from "./analyse.ts";
import type { Step } from "./effect.ts";
import type { Facts } from "./facts.ts";
import { resolvePath } from "./paths.ts";
import type { ToolCall } from "./tool-call.ts";

/** `change` is the input of a file tool. Undefined when the new text cannot be told. */
export function textAfter(call: ToolCall, change: unknown, step: Step, path: string, facts: Facts): string | undefined {
  const before = facts.readFile(path);
  if (call.kind === "file") return afterFileTool(before, change);
  const patch = call.kind === "patch" ? call.patch : [step.input, ...step.words].find(isPatch);
  if (patch !== undefined) return afterPatch(before, patch, (name) => resolvePath(name, step.cwd, facts) === path);
  const disk = diskAfter(call, facts);
  return disk.wasWritten(path) ? disk.readFile(path) : undefined;
}

const isPatch = (text: unknown): text is string => typeof text === "string" && text.includes("*** Begin Patch");

function afterFileTool(before: string | undefined, change: unknown): string | undefined {
  const input = Object(change);
  const whole = input.content ?? input.file_text;
  if (typeof whole === "string") return whole;
  const edits: unknown[] = Array.isArray(input.edits) ? input.edits : [input];
  return edits
    .map(Object)
    .reduce(
      (text, edit) =>
        replaced(text, edit.old_string ?? edit.old_str, edit.new_string ?? edit.new_str, edit.replace_all),
      before,
    );
}

function replaced(text: string | undefined, old: unknown, fresh: unknown, isEverywhere = false): string | undefined {
  const plain = text?.replaceAll("\r\n", "\n");
  if (typeof old !== "string" || typeof fresh !== "string" || old === "" || !plain?.includes(old)) return undefined;
  return isEverywhere ? plain.replaceAll(old, () => fresh) : plain.replace(old, () => fresh);
}

function afterPatch(before: string | undefined, patch: string, isFile: (name: string) => boolean): string | undefined {
  const sections = [...patch.matchAll(/^\*\*\* (Add|Update) File: (.+)\n((?:(?!\*\*\* ).*\n)*)/gm)];
  const [, action, , body = ""] = sections.findLast(([, , name = ""]) => isFile(name.trim())) ?? [];
  const side = (hunk: string, leftOut: string) =>
    hunk
      .split("\n")
      .flatMap((line) => (line.startsWith(leftOut) ? [] : line.slice(1)))
      .join("\n");
  if (action !== "Update") return action && side(body, "-");
  const hunks = body.split(/^@@.*\n/m).filter((hunk) => hunk !== "");
  return hunks.reduce((text, hunk) => replaced(text, side(hunk, "+").trimEnd(), side(hunk, "-").trimEnd()), before);
}
