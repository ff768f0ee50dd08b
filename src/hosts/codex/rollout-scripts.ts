// The commands that a script spells out. One that the sandbox or a hook refuses leaves no item, and is known only so.
import type { ToolCall } from "../../effects/tool-call.ts";
import { type Entry, neverRan, ranWith } from "../transcript.ts";
import { requestedCall } from "./rollout-calls.ts";

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const COMMAND_CALL = new RegExp(String.raw`tools\.exec_command\(\s*\{((?:${STRING}|[^{}"'\x60])*)\}`, "g");
const TEXT_FIELD = new RegExp(String.raw`\b(cmd|workdir)"?\s*:\s*(${STRING})\s*(?=,|$)`, "g");

const REFUSAL = /(rejected by user)|blocked by PreToolUse hook/;

const MAX_UNMATCHED = 200;

interface Spelt {
  id: string;
  scriptId: string;
  call: ToolCall & { kind: "shell" };
  isReported: boolean;
}

export class ScriptCommands {
  /** Those with no item so far, the latest script's first. */
  private unmatched: Spelt[] = [];

  /** Whether the script spells out any command. */
  begin(scriptId: string, script: string, cwd: string): boolean {
    const spelt = [...script.matchAll(COMMAND_CALL)].flatMap(([, fields = ""], index): Spelt | [] => {
      const members = [...fields.matchAll(TEXT_FIELD)].map(([, name, value]) => `"${name}":${value}`);
      if (!members.some((member) => member.startsWith('"cmd"'))) return [];
      const call = requestedCall({ name: "exec_command", arguments: `{${members.join()}}` }, cwd);
      // A patch completes as a file change, which could not be matched with it.
      if (call.kind !== "shell" || call.command.includes("apply_patch")) return [];
      return { id: `${scriptId}#${index}`, scriptId, call, isReported: false };
    });
    this.unmatched = [...spelt, ...this.unmatched].slice(0, MAX_UNMATCHED);
    return spelt.length > 0;
  }

  /** The command that an item completes. Its id is the script's, since a forked thread copies scripts but no items. */
  match(call: ToolCall): Spelt | undefined {
    const found = this.unmatched.find((each) => call.kind === "shell" && each.call.command === call.command);
    this.unmatched = this.unmatched.filter((each) => each !== found);
    return found;
  }

  /** The script's commands that have no item: refused, or still running. */
  end(scriptId: string, output: string, at: number): Entry[] {
    const refusal = REFUSAL.exec(output);
    const running = ranWith(() => ({ status: "running", output: "", hasEnd: false }));
    const ending = refusal ? neverRan(refusal[1] !== undefined) : running;
    return this.unmatched.flatMap((spelt): Entry[] => {
      if (spelt.scriptId !== scriptId) return [];
      spelt.isReported = true;
      const { id, call } = spelt;
      return [
        { kind: "call", at, id, call },
        { kind: "result", at, id, ...ending },
      ];
    });
  }
}
