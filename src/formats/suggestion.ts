// Finds what a misspelt word was meant to be.
import { distance } from "fastest-levenshtein";

const lettersOf = (word: string) => word.toLowerCase().replace(/[^a-z0-9]/g, "");

export function closest(word: string, valid: readonly string[]): string | undefined {
  const typed = lettersOf(word.slice(0, 100));
  const gapTo = (candidate: string) => distance(typed, lettersOf(candidate));
  const best = valid.toSorted((a, b) => gapTo(a) - gapTo(b))[0];
  if (best !== undefined && gapTo(best) <= Math.max(1, Math.floor(typed.length / 3))) return best;
  return typed.length < 4 ? undefined : valid.find((candidate) => lettersOf(candidate).startsWith(typed));
}

/** The likely fix for a word that is not among the valid ones, as a sentence. */
export function suggest(word: string, valid: readonly string[]): string {
  const meant = closest(word, valid);
  return meant === undefined ? `Use one of: ${valid.join(", ")}.` : `Did you mean "${meant}"?`;
}
