// Puts a sentence into the spelling and the turns of phrase that the tables know.
import { memoizeWeakly } from "../../formats/memoize.ts";
import type { Language } from "./language.ts";

const KEYBOARD = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
/** A shorter word that lacks a letter is too often another word. */
const SHORTEST_WITH_GAP = 6;

export function respelled(sentence: string, language: Language): string {
  const meant = slipsOf(language);
  // Code and paths are left alone.
  let text = sentence.replace(
    /(?<![\w`/.@␣-])[a-z]{4,8}(?![\w`/␣-]|\.\w)/gi,
    (word) => meant.get(word.toLowerCase()) ?? word,
  );
  for (const [words, replacement] of language.rewrites ?? []) text = text.replace(words, replacement as string);
  return text;
}

const slipsOf = memoizeWeakly(({ spellings = [], lookalikes = [] }: Language) => {
  const slips = new Map(spellings.flatMap((word) => slipsIn(word).map((slip) => [slip, word] as const)));
  for (const word of [...spellings, ...lookalikes]) slips.delete(word);
  return slips;
});

/** A letter after the first is doubled, swapped with the next, left out, or hit on the key beside it. */
function slipsIn(word: string): string[] {
  return [...word].flatMap((letter, at) => {
    if (at === 0) return [];
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const row = KEYBOARD.find((keys) => keys.includes(letter)) ?? "";
    const beside = [row[row.indexOf(letter) - 1], row[row.indexOf(letter) + 1]].filter((key) => key !== undefined);
    const typed = [letter + letter, ...beside, ...(word.length >= SHORTEST_WITH_GAP ? [""] : [])];
    return [...typed.map((keys) => before + keys + after), before + after.slice(0, 1) + letter + after.slice(1)];
  });
}
