// A checked contract, and its lines in the form that the engine reads.
import { sha256 } from "../formats/sha256.ts";
import type { EvidenceKind } from "./evidence-kinds.ts";
import type { PathGlob } from "./glob.ts";
import { type Observable, parseRequirement } from "./requirement.ts";
import { parseRule, parseScopeEntry, type Rule } from "./rule.ts";
import type { ContractFields } from "./schema.ts";

/** Plain data, so that a session can keep the contract in force. */
export interface Contract {
  fields: ContractFields;
  provider: "task-contract-lite" | "user-intent-plugin";
  ref: string;
  version: number;
  sha256: string;
}

export type Binding =
  { status: "bound"; contract: Contract } | { status: "invalid"; faults: string[] } | { status: "unbound" };

/** In the order in which they are tried. */
export const RULE_LISTS = ["forbidden", "must_not", "requires_user", "allowed"] as const;
export type RuleList = (typeof RULE_LISTS)[number];

export interface Line<List extends string = RuleList | "include" | "exclude"> {
  list: List;
  text: string;
}

export interface Requirement {
  /** Position in `completion_evidence`, from 1. */
  number: number;
  text: string;
  sources: EvidenceKind[];
  /** Absent for prose. */
  observable?: Observable;
}

export interface Terms {
  rules: (Line<RuleList> & { rule: Rule })[];
  include: (Line & { glob: PathGlob })[];
  exclude: (Line & { glob: PathGlob })[];
  requirements: Requirement[];
}

const parsedTerms = new Map<string, Terms>();

export function termsOf(contract: Contract): Terms {
  const terms = parsedTerms.get(contract.sha256) ?? parseTerms(contract.fields);
  parsedTerms.set(contract.sha256, terms);
  return terms;
}

function parseTerms(fields: ContractFields): Terms {
  const lists = { ...fields.authorization, ...fields.must_and_must_not };
  const scope = (list: "include" | "exclude") =>
    fields.scope[list].flatMap((text) => {
      const glob = parseScopeEntry(text);
      return glob ? [{ list, text, glob }] : [];
    });
  return {
    rules: RULE_LISTS.flatMap((list) => lists[list].map((text) => ({ list, text, rule: parseRule(text) }))),
    include: scope("include"),
    exclude: scope("exclude"),
    requirements: fields.completion_evidence.map(({ requirement, acceptable_sources }, index) => ({
      number: index + 1,
      text: requirement,
      sources: acceptable_sources,
      observable: parseRequirement(requirement),
    })),
  };
}

/** Names a line in receipts without quoting it. */
export function ruleId(list: Line["list"], text: string): string {
  return `${list}:${sha256(text).slice(0, 16)}`;
}

/** The line as a person finds it in the file, such as `authorization.forbidden "action:publish"`. */
export function quoteLine({ list, text }: Line): string {
  if (list === "include" || list === "exclude") return `scope.${list} "${text}"`;
  return `${list === "must_not" ? "must_and_must_not" : "authorization"}.${list} "${text}"`;
}

export function quoteMust(text: string): string {
  return `must_and_must_not.must "${text}"`;
}

export function quoteRequirement({ text }: Requirement): string {
  return `completion_evidence "${text}"`;
}

/** The entries of the scope that are no `path:`. */
export function proseScopeOf({ fields: { scope } }: Contract): Line[] {
  return (["exclude", "include"] as const).flatMap((list) =>
    scope[list].filter((text) => parseScopeEntry(text) === undefined).map((text) => ({ list, text })),
  );
}
