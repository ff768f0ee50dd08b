// Tells a `label:value` line from prose, and a misspelt label from both.
import { closest } from "../formats/suggestion.ts";
import { LineFault } from "./line-fault.ts";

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
