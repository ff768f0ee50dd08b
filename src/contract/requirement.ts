// The grammar of a completion requirement.
import type { Tag } from "../effects/effect.ts";
import { EVIDENCE_KINDS, type EvidenceKind } from "./evidence-kinds.ts";
import { type PathGlob, parsePathGlob } from "./glob.ts";
import { EVIDENCE_QUALIFIERS, parseTag, VERBS } from "./grammar.ts";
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
  /** When a file in `paths` changes, so must a file in each of these. Nothing else then meets the requirement. */
  companions: PathGlob[];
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
  if (/^(?:lint|build|format|type-?check)$/i.test(typedKind)) {
    throw new LineFault(`name the command, as in evidence:command command:"npm run ${typedKind}".`);
  }
  const kind = oneOf(typedKind, EVIDENCE_KINDS, "a kind of evidence");
  const qualifiers = parseQualifiers(rest, Object.keys(EVIDENCE_QUALIFIERS) as (keyof typeof EVIDENCE_QUALIFIERS)[]);
  const negated = qualifiers.find(({ name, isNegated }) => isNegated && name !== "path");
  if (negated) throw new LineFault(`in a requirement, ${negated.name}: takes no "!".`);
  const valuesOf = (name: string, isNegated = false) =>
    qualifiers.filter((each) => each.name === name && each.isNegated === isNegated).map(({ value }) => value);
  const [command, secondCommand] = valuesOf("command");
  if (secondCommand) throw new LineFault("a requirement takes one command:. Give each command its own requirement.");
  const companions = valuesOf("changed").map(parsePathGlob);
  if (companions.length > 0 && (kind !== "file" || command !== undefined || typedTag !== undefined)) {
    throw new LineFault("changed: goes with evidence:file and path: alone. Give it a requirement of its own.");
  }
  return {
    kind,
    tag: typedTag === undefined ? undefined : parseTag(typedTag),
    command,
    paths: valuesOf("path").map(parsePathGlob),
    exemptPaths: valuesOf("path", true).map(parsePathGlob),
    companions,
    before: valuesOf("before").map(parseTag),
  };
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
  const { kind, tag, command, paths, exemptPaths, companions, before } = observable;
  const listed = (globs: PathGlob[]) => globs.map(({ text }) => text).join(" or ");
  const change = `a change${paths.length > 0 ? ` in ${listed(paths)}` : ""}`;
  const exempt = exemptPaths.length > 0 ? ` outside ${listed(exemptPaths)}` : "";
  const alongside = companions.map(({ text }) => `a change in ${text}`).join(" and ");
  const wanted = command === undefined ? alongside || WANTED[kind] : `a passing run of \`${command}\``;
  const gates = before.map((each) => `, and before a call that ${VERBS[each]}`).join("");
  return `After ${change}${exempt}, wants ${wanted}${tag ? ` that ${VERBS[tag]}` : ""} before "done"${gates}.`;
}
