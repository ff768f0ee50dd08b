// The three forms of a rule, and `path:` entries in scope.
import { TAGS, type Tag } from "../effects/effect.ts";
import { checkGlob, type PathGlob, parsePathGlob } from "./glob.ts";
import { LineFault, oneOf, parseQualifiers, type Qualifier, readLabel, splitHead } from "./line.ts";

export type TargetFilter = { isNegated: boolean } & (
  | { kind: "path"; glob: PathGlob }
  | { kind: "host" | "ref"; glob: string }
);

export const EXCEPTIONS = ["asked", "recoverable"] as const;
export type Exception = (typeof EXCEPTIONS)[number];

interface Notes {
  /** When a call that meets the rule goes on all the same. */
  unless: Exception[];
  /** Shown instead of the rule's text. */
  name?: string;
  /** The reason, which the agent is told. */
  why?: string;
}

export type Rule = Notes &
  (
    | { kind: "action"; tag: Tag; filters: TargetFilter[]; exceptTags: Tag[] }
    | { kind: "tool"; tool: string }
    | { kind: "command-prefix"; prefix: string }
    | { kind: "prose" }
  );

const TAG_ALIASES = new Map<string, Tag>([
  ["write_workspace", "write"],
  ["external", "external_side_effect"],
]);

const NOTES = ["unless", "name", "why"] as const;
const TARGETS = ["path", "host", "ref"] as const;

/** A prefix is free text, so only a note in its full form ends it. */
const FIRST_NOTE = /\s(?:unless:\w|(?:name|why):["'“])|$/i;

export function parseRule(line: string): Rule {
  if (/^\s*path:\S+\s*$/i.test(line)) {
    throw new LineFault(`a path alone is no rule. Write "action:write ${line.trim()}", or move it to scope.`);
  }
  const labelled = readLabel(line, ["action", "tool", "command-prefix"]);
  if (labelled === undefined) return { kind: "prose", unless: [] };
  const { label, value } = labelled;
  if (label !== "action") {
    const head = value.slice(0, value.search(FIRST_NOTE));
    const notes = readNotes(parseQualifiers(value.slice(head.length), NOTES));
    return label === "tool"
      ? { kind: label, tool: head.trim().toLowerCase(), ...notes }
      : { kind: label, prefix: foldCommand(head), ...notes };
  }
  const [tag, rest] = splitHead(value);
  const qualifiers = parseQualifiers(rest, [...TARGETS, "action", ...NOTES]);
  return {
    kind: label,
    tag: parseTag(tag),
    filters: named(qualifiers, TARGETS).map(toFilter),
    exceptTags: named(qualifiers, ["action"]).map(toExceptTag),
    ...readNotes(named(qualifiers, NOTES)),
  };
}

/** For the lists that never ask, where the user's request lifts nothing. */
export function parseUnaskedRule(line: string): Rule {
  const rule = parseRule(line);
  if (rule.unless.includes("asked")) throw new LineFault("unless:asked counts only in requires_user. Move it there.");
  return rule;
}

function named<Name extends string>(qualifiers: Qualifier<string>[], names: readonly Name[]): Qualifier<Name>[] {
  return qualifiers.filter((qualifier): qualifier is Qualifier<Name> => names.includes(qualifier.name as Name));
}

function readNotes(qualifiers: Qualifier<(typeof NOTES)[number]>[]): Notes {
  const notes: Notes = { unless: [] };
  for (const { name, value, isNegated } of qualifiers) {
    if (isNegated) throw new LineFault(`${name}: takes no "!".`);
    if (name === "unless") notes.unless.push(oneOf(value, EXCEPTIONS, "an exception"));
    else if (notes[name] === undefined) notes[name] = value;
    else throw new LineFault(`a rule takes one ${name}:.`);
  }
  return notes;
}

function toExceptTag({ value, isNegated }: Qualifier<"action">): Tag {
  if (!isNegated) throw new LineFault("a rule takes one action:. Give each its own rule, or carve out with !action:.");
  return parseTag(value);
}

export function parseTag(text: string): Tag {
  return TAG_ALIASES.get(text.toLowerCase()) ?? oneOf(text, TAGS, "an action");
}

/** The form in which commands are compared with a prefix. */
export function foldCommand(text: string): string {
  return text.trim().replace(/\s+/g, " ").toLowerCase();
}

function toFilter({ name, value, isNegated }: Qualifier<"path" | "host" | "ref">): TargetFilter {
  if (name === "path") return { kind: name, glob: parsePathGlob(value), isNegated };
  if (name === "host" && /\/|:\d+$/.test(value)) {
    throw new LineFault("host: takes a name alone, such as example.com, with no scheme, port or path.");
  }
  return { kind: name, glob: checkGlob(value.replace(/^refs\/(?:heads|tags)\//, "")), isNegated };
}

/** Undefined for prose. */
export function parseScopeEntry(line: string): PathGlob | undefined {
  if (/^\s*!path:/i.test(line)) throw new LineFault('scope takes no "!". Move the path to the other list.');
  const value = readLabel(line, ["path"])?.value;
  if (value === undefined) return undefined;
  if (/\s!?path:/i.test(value)) throw new LineFault("an entry takes one path. Give each its own entry.");
  return parsePathGlob(value.replace(/^(["'])(.+)\1$/, "$2"));
}
