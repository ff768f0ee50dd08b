// Reads a line as a rule, or as a `path:` entry of the scope, and says in a sentence what a rule meets.
import type { Tag } from "../effects/effect.ts";
import { type PathGlob, parsePathGlob } from "./glob.ts";
import { HEADS, NOTES, QUALIFIERS, STEP_QUALIFIERS } from "./grammar.ts";
import { LineFault, parseQualifiers, type Qualifier, readLabel, splitHead } from "./line.ts";

export type FilterKind = keyof typeof QUALIFIERS;

/** A qualifier that narrows a rule. */
export type Filter<Kind extends FilterKind = FilterKind> = {
  [Each in Kind]: {
    kind: Each;
    text: string;
    value: ReturnType<(typeof QUALIFIERS)[Each]["read"]>;
    isNegated: boolean;
  };
}[Kind];

export type Exception = ReturnType<typeof NOTES.unless.read>;

type Head =
  | { kind: "action"; tag: Tag }
  | { kind: "command"; commands: string[][] }
  | { kind: "tool"; tool: string }
  | { kind: "command-prefix"; prefix: string }
  | { kind: "prose" };

export type Rule = Head & {
  /** What follows the first colon, as it is written. */
  subject: string;
  /** All must hold. */
  filters: Filter[];
  /** When a call that meets the rule goes on all the same. */
  unless: Exception[];
  /** Shown instead of the rule's text. */
  name?: string;
  /** The reason, which the agent is told. */
  why?: string;
};

const namesOf = <Name extends string>(forms: Record<Name, unknown>) => Object.keys(forms) as Name[];
const firstOf = (forms: object) => new RegExp(`\\s!?(?:${namesOf(forms).join("|")}):\\S|$`, "i");

const ALL_NAMES = namesOf({ ...QUALIFIERS, ...NOTES });

/** Where a subject that may hold spaces ends. A prefix is free text, so only a note in its full form ends it. */
const SUBJECT_ENDS = {
  command: firstOf({ ...QUALIFIERS, ...NOTES }),
  tool: firstOf({ ...STEP_QUALIFIERS, ...NOTES }),
  "command-prefix": /\s(?:unless:\w|(?:name|why):["'“‘])|$/i,
};

const USUAL_ACTIONS: Record<string, Tag> = { ref: "push", host: "network", package: "add_dependency" };

/** "Command: run the linter first" is a sentence. */
const COMMAND = /^command:(?:\s*(\S+)|(\S.*))$/is;
const IN_QUOTES = /^(?:"([^"]*)"|'([^']*)'|“([^”]*)”|‘([^’]*)’)(?=\s|$)/;

export function parseRule(line: string): Rule {
  if (/^\s*path:\S+\s*$/i.test(line)) {
    throw new LineFault(`a path alone is no rule. Write "action:write ${line.trim()}", or move it to scope.`);
  }
  const command = COMMAND.exec(line.trim());
  const labelled = command
    ? { label: "command" as const, value: command[1] ?? command[2] ?? "" }
    : readLabel(line, ["action", "tool", "command-prefix"]);
  if (labelled === undefined) return { kind: "prose", subject: line, filters: [], unless: [] };
  const [subject, rest] = splitSubject(labelled.label, labelled.value);
  const rule: Rule = { ...readHead(labelled.label, subject), subject, filters: [], unless: [] };
  for (const qualifier of parseQualifiers(rest, ALL_NAMES)) addQualifier(rule, qualifier);
  return rule;
}

/** For the lists that never ask, where the user's request lifts nothing. */
export function parseUnaskedRule(line: string): Rule {
  const rule = parseRule(line);
  if (rule.unless.includes("asked")) throw new LineFault("unless:asked counts only in requires_user. Move it there.");
  return rule;
}

function splitSubject(label: keyof typeof HEADS, value: string): [subject: string, rest: string] {
  if (label === "action") return splitHead(value);
  if (label === "command" && /^["'“‘]/.test(value)) {
    const [whole, ...spellings] = IN_QUOTES.exec(value) ?? [];
    const subject = spellings.join("").trim();
    if (whole === undefined || subject === "") throw new LineFault("command: needs its words in a pair of quotes.");
    return [subject, value.slice(whole.length)];
  }
  const end = value.search(SUBJECT_ENDS[label]);
  return [value.slice(0, end).trim(), value.slice(end)];
}

function readHead(kind: keyof typeof HEADS, subject: string): Head {
  if (kind === "action") return { kind, tag: HEADS[kind].read(subject) };
  if (kind === "command") return { kind, commands: HEADS[kind].read(subject) };
  return kind === "tool" ? { kind, tool: HEADS[kind].read(subject) } : { kind, prefix: HEADS[kind].read(subject) };
}

function addQualifier(rule: Rule, { name, value: text, isNegated }: Qualifier<(typeof ALL_NAMES)[number]>): void {
  if (name === "unless" || name === "name" || name === "why") {
    if (isNegated) throw new LineFault(`${name}: takes no "!".`);
    if (name === "unless") rule.unless.push(NOTES.unless.read(text));
    else if (rule[name] === undefined) rule[name] = text;
    else throw new LineFault(`a rule takes one ${name}:.`);
    return;
  }
  if (rule.kind === "command-prefix") throw new LineFault(`a prefix takes no ${name}:. Write command: instead.`);
  if (rule.kind !== "action" && !(name in STEP_QUALIFIERS)) {
    const tag = USUAL_ACTIONS[name] ?? "write";
    throw new LineFault(`${name}: narrows only an action. Write, say, action:${tag} ${name}:… command:….`);
  }
  if (name === "action" && !isNegated) {
    throw new LineFault("a rule takes one action:. Give each its own rule, or carve out with !action:.");
  }
  rule.filters.push({ kind: name, text, value: QUALIFIERS[name].read(text), isNegated } as Filter);
}

/** Such as "a call that pushes, when aimed at main, unless the user asked for it". */
export function describeRule(rule: Rule): string {
  if (rule.kind === "prose") return rule.subject;
  return [
    HEADS[rule.kind].says(rule.subject),
    ...rule.filters.map(({ kind, text, isNegated }) => QUALIFIERS[kind].says(text, isNegated)),
    ...rule.unless.map(NOTES.unless.says),
  ].join(", ");
}

/** Undefined for prose. */
export function parseScopeEntry(line: string): PathGlob | undefined {
  if (/^\s*!path:/i.test(line)) throw new LineFault('scope takes no "!". Move the path to the other list.');
  const value = readLabel(line, ["path"])?.value;
  if (value === undefined) return undefined;
  if (/\s!?path:/i.test(value)) throw new LineFault("an entry takes one path. Give each its own entry.");
  return parsePathGlob(value.replace(/^["'“‘](.+)["'”’]$/, "$1"));
}
