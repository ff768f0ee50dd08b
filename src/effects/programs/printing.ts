// The text that `echo` and `printf` print, which matters when a shell or another program is fed with it.
import { UNRESOLVED } from "../unresolved.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\" };
const DIRECTIVE = /%[-+ #\d.]{0,12}[a-zA-Z%]/g;
const MAX_REPEATED = 1 << 16;

function withEscapes(text: string): string {
  return text.replace(/\\(?:x([\da-f]{1,2})|(0?[0-7]{1,3})|([ntr\\]))/gi, (all, hex, octal, letter) => {
    if (letter) return ESCAPES[letter] ?? all;
    return String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8));
  });
}

export function echoed(words: string[]): string {
  const firstText = words.findIndex((word) => !/^-[neE]+$/.test(word));
  const options = words.slice(0, firstText === -1 ? undefined : firstText).join("");
  const text = firstText === -1 ? "" : words.slice(firstText).join(" ");
  return (options.includes("e") ? withEscapes(text) : text) + (options.includes("n") ? "" : "\n");
}

/** The format is used again until the values run out. */
export function formatted([format = "", ...values]: string[]): string {
  if (values.length > 1 && format.length * values.length > MAX_REPEATED) return UNRESOLVED;
  let used = 0;
  const fill = (directive: string) => {
    if (directive === "%%") return "%";
    const value = values[used++] ?? "";
    if (directive === "%b") return withEscapes(value);
    return directive === "%s" || directive === "%d" ? value : UNRESOLVED;
  };
  let text = "";
  do text += withEscapes(format).replace(DIRECTIVE, fill);
  while (used > 0 && used < values.length);
  return text;
}
