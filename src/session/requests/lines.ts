// Reads the lines of a message that are addressed to the guard: `efg allow`, `revoke`, `forbid` and `only`.
import { LineFault } from "../../contract/line.ts";
import { parseRule, parseScopeEntry } from "../../contract/rule.ts";

export interface Directives {
  /** Rules, as a contract would spell them. */
  allow: string[];
  forbid: string[];
  /** Empty to revoke everything, and absent without such a line. */
  revoke?: string[];
  /** A bare `efg allow` asks what stands granted. */
  lists?: true;
  /** Entries as for `scope.include`. */
  only: string[];
  /** Why a line did not count, for the user. */
  faults: string[];
}

const LINE = /^`?efg +(allow|revoke|forbid|only)\b[ :]*([^`]*?)[.`]*$/i;
const LONGEST_LINE = 500;

/** Takes such lines off the start and the end of a message. Elsewhere they may be part of something pasted. */
export function readDirectives(text: string): Directives & { rest: string } {
  const directives: Directives = { allow: [], forbid: [], only: [], faults: [] };
  if (!/efg/i.test(text)) return { ...directives, rest: text };
  const lines = text.split(/\r\n?|\n/);
  const matches = lines.map((line) => (line.length > LONGEST_LINE ? null : LINE.exec(line.replace(/\s/g, " ").trim())));
  const isProse = (line: string, index: number) => matches[index] === null && line.trim() !== "";
  const [first, last] = [lines.findIndex(isProse), lines.findLastIndex(isProse)];
  const endsInFence = lines.filter((line) => line.startsWith("```")).length % 2 === 1;
  matches.forEach((match, index) => {
    if (match === null || (index > first && (index < last || endsInFence))) return;
    const verb = match[1]?.toLowerCase() as "allow" | "revoke" | "forbid" | "only";
    const words = match[2] ?? "";
    try {
      if (verb === "revoke") directives.revoke = words === "" ? [] : [...(directives.revoke ?? []), ...rulesIn(words)];
      else if (verb === "allow" && words === "") directives.lists = true;
      else directives[verb].push(...(verb === "only" ? pathsIn : rulesIn)(words));
    } catch (fault) {
      if (!(fault instanceof LineFault)) throw fault;
      directives.faults.push(`\`efg ${verb}\` did not count: ${fault.message}`);
    }
  });
  return { ...directives, rest: lines.slice(Math.max(first, 0), last + 1).join("\n") };
}

/** `push comment` is two rules, and `push ref:main` is one. Throws a `LineFault`. */
export function rulesIn(words: string): string[] {
  if (/(?:--|[–—])always\b/.test(words)) throw new LineFault("--always works only in your own terminal.");
  const text = words.trim();
  if (text === "") throw new LineFault("name an action, such as push.");
  const spelled = text.includes(":")
    ? [text]
    : text
        .toLowerCase()
        .replaceAll("-", "_")
        .split(/[\s,]+/);
  const rules = spelled.filter(Boolean).map((rule) => (/^[\w-]+:/.test(rule) ? rule : `action:${rule}`));
  const prose = rules.find((rule) => parseRule(rule).kind === "prose");
  if (prose !== undefined) throw new LineFault("start with an action, such as push.");
  return rules;
}

/** Revoking `push` takes `push ref:main` with it, and revoking nothing in particular takes everything. */
export function isRevokedBy(revoked: string[], rule: string): boolean {
  return revoked.length === 0 || revoked.some((each) => `${rule} `.startsWith(`${each} `));
}

function pathsIn(words: string): string[] {
  const paths = words.match(/"[^"]+"|'[^']+'|\S*[^\s,]/g) ?? [];
  if (paths.length === 0) throw new LineFault("name a path, such as src/.");
  const entries = paths.map((path) => `path:${path.replace(/^path:|^@/, "")}`);
  for (const entry of entries) parseScopeEntry(entry);
  return entries;
}
