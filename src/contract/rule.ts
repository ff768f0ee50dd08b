// The three forms of a rule, and `path:` entries in scope.
import { TAGS, type Tag } from "../effects/effect.ts";
import { suggest } from "../formats/suggestion.ts";
import { checkGlob, type PathGlob, parsePathGlob } from "./glob.ts";
import { readLabel, splitHead } from "./labelled-line.ts";
import { LineFault } from "./line-fault.ts";
import { parseQualifiers, type Qualifier } from "./qualifiers.ts";

export type TargetFilter = { isNegated: boolean } & (
  | { kind: "path"; glob: PathGlob }
  | { kind: "host" | "ref"; glob: string }
);

export type Rule =
  | { kind: "action"; tag: Tag; filters: TargetFilter[] }
  | { kind: "tool"; name: string }
  | { kind: "command-prefix"; prefix: string }
  | { kind: "prose" };

const TAG_ALIASES = new Map<string, Tag>([
  ["write_workspace", "write"],
  ["external", "external_side_effect"],
]);

export function parseRule(line: string): Rule {
  if (/^\s*path:\S+\s*$/i.test(line)) {
    throw new LineFault(`a path alone is no rule. Write "action:write ${line.trim()}", or move it to scope.`);
  }
  const labelled = readLabel(line, ["action", "tool", "command-prefix"]);
  if (labelled === undefined) return { kind: "prose" };
  const { label, value } = labelled;
  if (label === "tool") return { kind: label, name: value.toLowerCase() };
  if (label === "command-prefix") return { kind: label, prefix: foldCommand(value) };
  const [tag, qualifiers] = splitHead(value);
  return {
    kind: label,
    tag: parseTag(tag),
    filters: parseQualifiers(qualifiers, ["path", "host", "ref"]).map(toFilter),
  };
}

export function parseTag(text: string): Tag {
  const name = text.toLowerCase();
  const tag = TAGS.find((known) => known === name) ?? TAG_ALIASES.get(name);
  if (tag === undefined) throw new LineFault(`"${text}" is not an action. ${suggest(text, TAGS)}`);
  return tag;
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
