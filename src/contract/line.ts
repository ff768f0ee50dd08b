// The syntax that all of a contract's lines share: a `label:value` head, then `name:value` qualifiers.
import { closest, suggest } from "../formats/suggestion.ts";

/** A line that is meant as a rule but cannot be read as one. The message gives the fault and the fix. */
export class LineFault extends Error {}

const LABELLED = /^([a-z][a-z_ -]{0,20}?) ?:(\s*)(.*)$/is;

/** Undefined for prose. */
export function readLabel<Label extends string>(line: string, labels: readonly Label[]) {
  const [, typed, gap, value = ""] = LABELLED.exec(line.trim()) ?? [];
  if (typed === undefined) return undefined;
  const label = labels.find((known) => known === typed.toLowerCase());
  if (label !== undefined) {
    if (value === "") throw new LineFault(`${label}: has no value. Write it after the colon.`);
    return { label, value };
  }
  // "Caution: slow tests" is a sentence; "actions:delete" is a slip that would otherwise enforce nothing.
  const isSentence = gap !== "" && /\s/.test(value) && !/[_-]/.test(typed);
  const meant = isSentence ? undefined : closest(typed, labels);
  if (meant !== undefined) throw new LineFault(`"${typed}:" is not a known prefix. Did you mean "${meant}:"?`);
  return undefined;
}

/** Splits off the first word. */
export function splitHead(value: string): [head: string, rest: string] {
  const end = value.search(/\s|$/);
  return [value.slice(0, end), value.slice(end)];
}

/** The known word that was typed, in any letter case. `what` names its kind in the fault, such as "an action". */
export function oneOf<Word extends string>(typed: string, known: readonly Word[], what: string): Word {
  const word = known.find((each) => each === typed.toLowerCase());
  if (word === undefined) throw new LineFault(`"${typed}" is not ${what}. ${suggest(typed, known)}`);
  return word;
}

export interface Qualifier<Name extends string> {
  name: Name;
  value: string;
  isNegated: boolean;
}

const QUALIFIER = /^(!?)([\w-]+):(?:"([^"]*)"|'([^']*)'|“([^”]*)”|‘([^’]*)’|(?!["'“‘])(\S*))(?:\s+|$)/;

export function parseQualifiers<Name extends string>(text: string, names: readonly Name[]): Qualifier<Name>[] {
  const qualifiers: Qualifier<Name>[] = [];
  for (let rest = text.trim(); rest !== ""; ) {
    const match = QUALIFIER.exec(rest);
    if (match === null) {
      const forms = names.map((name) => `${name}:`).join(" ");
      throw new LineFault(`only qualifiers (${forms}) may follow. Put a value with spaces in a pair of quotes.`);
    }
    const [whole, negation, typedName = "", ...spellings] = match;
    const name = oneOf(typedName, names, "a qualifier");
    const value = spellings.find((spelling) => spelling !== undefined)?.trim();
    if (!value) {
      const swallowed = /^(?:ref|branch)$/.test(name) ? " A shell drops $DEFAULT unless it is in single quotes." : "";
      throw new LineFault(`${name}: has no value. Write it right after the colon.${swallowed}`);
    }
    qualifiers.push({ name, value, isNegated: negation === "!" });
    rest = rest.slice(whole.length);
  }
  return qualifiers;
}

/** With its value in whichever quotes can hold it, if it needs any. */
export function writeQualifier(name: string, value: string): string {
  if (/^[^\s"'“‘]+$/.test(value)) return `${name}:${value}`;
  const [open, close] = ['""', "''"].find((pair) => !value.includes(pair.charAt(1))) ?? "“”";
  return `${name}:${open}${value}${close}`;
}
