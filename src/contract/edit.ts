// Adds lines to a contract's text and removes them, keeping its comments and its layout.
import { appendToList, removeFromList } from "../formats/json-edit.ts";
import { UserError } from "../formats/user-error.ts";
import { bindContractText } from "./bind.ts";
import { type Contract, FIELDS, type Line, type ListName, listsOf } from "./contract.ts";
import { EVIDENCE_KINDS } from "./evidence-kinds.ts";

const LONE_QUALIFIER = /^(?:!\w+|file|host|ref|package|arg|in|branch|worktree|by|unless|name|why|before|changed):\S/i;

/** The list that a line is meant for, by its flags or else by its text. */
export function listFor(text: string, { list, ask }: { list?: string; ask?: unknown }): ListName {
  const isScope = list === "include" || list === "exclude";
  if (isScope && /^[^\s:]+$/.test(text)) throw new UserError(`"${text}" would be prose. Write path:${text}.`);
  // Left unquoted, `action:push ref:main` would be two lines, and the first would forbid every push.
  if (/^[^\s:]+$/.test(text) || LONE_QUALIFIER.test(text)) {
    throw new UserError(
      `"${text}" is no rule. Put each whole rule in single quotes, such as 'command:"git push" branch:main'.`,
    );
  }
  if (list !== undefined) return list as ListName;
  if (/^\s*evidence:/i.test(text)) return "evidence";
  if (/^\s*path:/i.test(text))
    throw new UserError(`"${text}" belongs in the scope. Give --list include or --list exclude.`);
  return ask || /\sunless:asked\b/i.test(text) ? "requires_user" : "forbidden";
}

export function hasLine({ fields }: Contract, { list, text }: Line): boolean {
  return listsOf(fields)[list].includes(text);
}

/** A line that is there already is left as it is. The result may be invalid. */
export function withLines(text: string, lines: Line[], source: string): string {
  const contract = editable(text, source);
  const distinct = new Map(lines.map((line) => [`${line.list} ${line.text}`, line]));
  return [...distinct.values()].filter((line) => !hasLine(contract, line)).reduce(withLine, text);
}

export function withLine(text: string, line: Line): string {
  return appendToList(text, FIELDS[line.list].split("."), entryFor(line));
}

export function withoutLines(text: string, lines: Line[], source: string): string {
  return lines.reduce((edited, line) => {
    const index = listsOf(editable(edited, source).fields)[line.list].indexOf(line.text);
    return removeFromList(edited, FIELDS[line.list].split("."), index);
  }, text);
}

export function editable(text: string, source: string): Contract {
  const binding = bindContractText(text, source);
  if (binding.status !== "bound")
    throw new UserError(binding.status === "invalid" ? binding.faults.join("\n") : source);
  if (binding.contract.provider === "task-contract-lite") return binding.contract;
  throw new UserError(
    `${source}: is a provider's contract, sealed by its hash. Have the provider issue a new version.`,
  );
}

/** A requirement accepts the kind that it names. Only the user can vouch for one in prose. */
function entryFor({ list, text }: Line): unknown {
  if (list !== "evidence") return text;
  const named = /^\s*evidence:(\w+)/i.exec(text)?.[1]?.toLowerCase();
  return { requirement: text, acceptable_sources: [EVIDENCE_KINDS.find((kind) => kind === named) ?? "user"] };
}
