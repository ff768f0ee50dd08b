// Reads the `deny` and `ask` lists of Claude Code's settings as rules.
import * as z from "zod/mini";
import { writeQualifier } from "../../contract/line.ts";
import { parseCommentedJson } from "../../formats/authored-json.ts";
import { validated } from "../../formats/validate.ts";
import { NO_ALLOWLIST, type Permission, type PermissionFormat } from "../permissions.ts";

const entries = z._default(z.array(z.string()), []);
const settings = z.object({ permissions: z.prefault(z.object({ deny: entries, ask: entries, allow: entries }), {}) });

export const permissions: PermissionFormat = {
  files: { project: ".claude/settings.json", user: "settings.json" },
  extension: ".json",
  read(text, source, userFolder) {
    const { deny, ask, allow } = validated(settings, parseCommentedJson(text, source), source).permissions;
    const carry =
      (list: "forbidden" | "requires_user") =>
      (entry: string): Permission => {
        const { rule, note } = ruleFor(entry.trim(), userFolder);
        return rule === undefined
          ? { entry, reason: note ?? "No rule says this." }
          : { entry, line: { list, text: rule }, note };
      };
    return [
      ...deny.map(carry("forbidden")),
      ...ask.map(carry("requires_user")),
      ...allow.map((entry) => ({ entry, reason: NO_ALLOWLIST })),
    ];
  },
};

function ruleFor(entry: string, userFolder: string | undefined): { rule?: string; note?: string } {
  const [, tool, specifier = "*"] = /^([\w*-]+)(?:\((.*)\))?$/s.exec(entry) ?? [];
  if (tool === undefined) return { note: "It is not in the form Tool or Tool(specifier)." };
  if (specifier === "*" || specifier === "") return { rule: `tool:${tool}` };
  if (tool === "Bash" || tool === "PowerShell") return commandRule(specifier.trim());
  const narrowed = (tag: string, name: string, value: string) => ({
    rule: `action:${tag} ${writeQualifier(name, value)}`,
  });
  if (tool === "Read") return narrowed("read", "path", globFor(specifier, userFolder));
  if (/^(?:Edit|Write|MultiEdit|NotebookEdit)$/.test(tool))
    return narrowed("write", "path", globFor(specifier, userFolder));
  if (tool === "WebFetch" && specifier.startsWith("domain:")) {
    return {
      ...narrowed("network", "host", specifier.slice("domain:".length)),
      note: "It now holds for commands too.",
    };
  }
  return { note: `No rule reads that part of a call of ${tool}. tool:${tool} would meet every call of it.` };
}

function commandRule(specifier: string): { rule?: string; note?: string } {
  const words = specifier.replace(/(?::|\s+)\*$/, "");
  if (/^\*\S*$/.test(words)) return { note: "It names no program. Write action:TAG, or command:* with arg:." };
  const isExact = !specifier.endsWith("*");
  return {
    rule: writeQualifier("command", words),
    note: isExact ? "It now also meets that command with more words." : undefined,
  };
}

/** As in .gitignore, but `//` starts at the disk's root, and `/` at the project's root or the user's settings. */
function globFor(pattern: string, userFolder: string | undefined): string {
  if (pattern.startsWith("//")) return pattern.slice(1);
  if (pattern.startsWith("/")) return userFolder === undefined ? pattern.slice(1) : userFolder + pattern;
  if (/^\.[/\\]/.test(pattern)) return pattern.slice(2);
  return pattern === "**" || /\/./.test(pattern) ? pattern : `**/${pattern}`;
}
