// The grammar of a completion requirement.
import type { Tag } from "../effects/effect.ts";
import { EVIDENCE_KINDS, type EvidenceKind } from "./evidence-kinds.ts";
import { type PathGlob, parsePathGlob } from "./glob.ts";
import { parseTag, VERBS } from "./grammar.ts";
import { LineFault, oneOf, parseQualifiers, readLabel, splitHead } from "./line.ts";

/** What an `evidence:` requirement asks the guard to observe. */
export interface Observable {
  kind: EvidenceKind;
  tag?: Tag;
  /** The one command that counts. */
  command?: string;
  /** Changes below these make it stale; when empty, all changes do. */
  paths: PathGlob[];
  /** Changes below these never do. */
  exemptPaths: PathGlob[];
  /** A call with one of these effects is refused until the evidence is fresh. */
  before: Tag[];
}

/** Undefined for prose. */
export function parseRequirement(line: string): Observable | undefined {
  // "Evidence: a screenshot of the page" is a sentence.
  if (/^\s*evidence:\s+\S+\s+(?!!?\w+:)\S/i.test(line)) return undefined;
  const value = readLabel(line, ["evidence"])?.value;
  if (value === undefined) return undefined;
  const [head, rest] = splitHead(value);
  const [typedKind = "", typedTag] = head.split(/:action:/i);
  const kind = oneOf(typedKind, EVIDENCE_KINDS, "a kind of evidence");
  const qualifiers = parseQualifiers(rest, ["command", "path", "before"]);
  const [command, secondCommand] = qualifiers.filter(({ name }) => name === "command");
  if (command?.isNegated || secondCommand) {
    throw new LineFault('a requirement takes one command:, with no "!". Give each command its own requirement.');
  }
  const globs = (isNegated: boolean) =>
    qualifiers
      .filter((qualifier) => qualifier.name === "path" && qualifier.isNegated === isNegated)
      .map((qualifier) => parsePathGlob(qualifier.value));
  const tag = typedTag === undefined ? undefined : parseTag(typedTag);
  const gates = qualifiers.filter(({ name }) => name === "before");
  if (gates.some(({ isNegated }) => isNegated)) throw new LineFault('before: takes no "!".');
  const before = gates.map(({ value }) => parseTag(value));
  return { kind, tag, command: command?.value, paths: globs(false), exemptPaths: globs(true), before };
}

const WANTED: Record<EvidenceKind, string> = {
  file: "an edit of a file",
  command: "a command that succeeds",
  test: "a passing run of the tests",
  api: "a call of an MCP tool",
  real_page: "a call of a browser tool",
  database: "evidence from a database, given with `efg evidence add`",
  release: "evidence of a release, given with `efg evidence add`",
  user: "the user's word, given with `efg evidence add`",
};

/** Undefined for prose. */
export function describeRequirement(line: string): string | undefined {
  const observable = parseRequirement(line);
  if (observable === undefined) return undefined;
  const { kind, tag, command, paths, exemptPaths, before } = observable;
  const listed = (globs: PathGlob[]) => globs.map(({ text }) => text).join(" or ");
  const change = `a change${paths.length > 0 ? ` in ${listed(paths)}` : ""}`;
  const exempt = exemptPaths.length > 0 ? ` outside ${listed(exemptPaths)}` : "";
  const wanted = command === undefined ? WANTED[kind] : `a passing run of \`${command}\``;
  const gates = before.map((each) => `, and before a call that ${VERBS[each]}`).join("");
  return `After ${change}${exempt}, wants ${wanted}${tag ? ` that ${VERBS[tag]}` : ""} before "done"${gates}.`;
}
