// Joins words into a command, and splits text that a program splits as a shell would.
import { parse } from "unbash";

/** Unlike a library's quoting, this leaves plain words such as `a=b` and `user@host` as people type them. */
export function quoteWords(words: readonly string[]): string {
  const quote = (word: string) =>
    /^[\w@%+=:,./\uFFFE\uFFFF-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quote).join(" ");
}

/** Removes quotes and expands nothing, as `env -S` and git's aliases do. */
export function splitWords(text: string): string[] {
  const command = parse(`: ${text}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.map((word) => (word.type === "Word" ? word.value : word.text)) : [];
}
