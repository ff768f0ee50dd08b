// A checked contract, and its lines in the form that the engine reads.
import { sha256 } from "../formats/sha256.ts";
import type { ContractFields } from "./bind.ts";
import type { EvidenceKind } from "./evidence-kinds.ts";
import type { PathGlob } from "./glob.ts";
import { type Observable, parseRequirement } from "./requirement.ts";
import { parseRule, parseScopeEntry, type Rule } from "./rule.ts";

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

/** The field of the file that holds each list. */
export const FIELDS = {
  forbidden: "authorization.forbidden",
  must_not: "must_and_must_not.must_not",
  requires_user: "authorization.requires_user",
  allowed: "authorization.allowed",
  exclude: "scope.exclude",
  include: "scope.include",
  must: "must_and_must_not.must",
  evidence: "completion_evidence",
};
export type ListName = keyof typeof FIELDS;

export interface Line<List extends ListName = ListName> {
  list: List;
  text: string;
  /** Set in the lists of rules. */
  rule?: Rule;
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

/** The entries of each list, as they are written. */
export function listsOf(fields: ContractFields): Record<ListName, string[]> {
  const evidence = fields.completion_evidence.map(({ requirement }) => requirement);
  return { ...fields.authorization, ...fields.must_and_must_not, ...fields.scope, evidence };
}

export function linesOf({ fields }: Contract, names = Object.keys(FIELDS) as ListName[]): Line[] {
  return names.flatMap((list) => listsOf(fields)[list].map((text) => ({ list, text })));
}

/** The lines with this text or this name, or else those that start with it. */
export function linesNamed(contract: Contract, name: string): Line[] {
  const wanted = name.trim().toLowerCase();
  const all: Line[] = [...termsOf(contract).rules, ...linesOf(contract, ["exclude", "include", "must", "evidence"])];
  const exact = all.filter(({ text, rule }) => text.trim() === name.trim() || rule?.name?.toLowerCase() === wanted);
  return exact.length > 0 || wanted === "" ? exact : all.filter(({ text }) => text.toLowerCase().startsWith(wanted));
}

function parseTerms(fields: ContractFields): Terms {
  const lists = listsOf(fields);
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
  return `${FIELDS[list]} "${text}"`;
}

/** The line as a refusal cites it: by its name, if it has one. */
export function citeLine(line: Line): string {
  return line.rule?.name === undefined ? quoteLine(line) : `"${line.rule.name}"`;
}
