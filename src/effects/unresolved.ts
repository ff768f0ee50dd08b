// Marks for the parts of a word that only running the command would tell. The rest of the word stays usable:
// `https://example.com/$ID` still names its host. Both marks are Unicode noncharacters, which real text lacks.
export const UNRESOLVED = "\uFFFF";

/** As the end of a path: some file below that folder, such as a result of `find`. */
export const SOME_FILE = "\uFFFE";

/** Text that was downloaded from an installer's address. It cannot be read, but running it installs something. */
export const INSTALLER = `${UNRESOLVED}installer${UNRESOLVED}`;

const MARKS = /[\uFFFE\uFFFF]/g;
const PLAIN_NAME = /^[\w.*-]{1,99}$/;
const NAMED_FILE = /\uFFFE([\w.*-]{1,99})\uFFFE$/;

/** Some file whose name matches a pattern such as `*.pyc`. Any other kind of pattern is left out. */
export function someFileNamed(pattern = ""): string {
  return PLAIN_NAME.test(pattern) ? SOME_FILE + pattern + SOME_FILE : SOME_FILE;
}

/** Takes apart a word that `someFileNamed` ends. */
export function splitName(word: string): { word: string; name: string | undefined } {
  const named = NAMED_FILE.exec(word);
  return { word: named ? word.slice(0, named.index) + SOME_FILE : word, name: named?.[1] };
}

export function isResolved(word: string): boolean {
  return !word.includes(UNRESOLVED) && !word.includes(SOME_FILE);
}

export function resolvedOrNull(word: string | undefined): string | null {
  return word !== undefined && isResolved(word) ? word : null;
}

export function displayed(text: string): string {
  return splitName(text).word.replace(MARKS, "…");
}
