// Lists the alternatives of a brace expansion, such as `{a,b}` or `{1..3}`, as shell text.
const MAX_RANGE = 256;
const TOKEN = /\\[\s\S]|'[^']*'|"(?:\\[\s\S]|[^"\\])*"|[^\\'"{},]+|[\s\S]/g;

function numberRange(from: string, to: string, stride: number): string[] | undefined {
  const count = Math.floor(Math.abs(Number(to) - Number(from)) / stride) + 1;
  if (count > MAX_RANGE) return undefined;
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  const step = Number(to) < Number(from) ? -stride : stride;
  return Array.from({ length: count }, (_, index) => String(Number(from) + index * step).padStart(width, "0"));
}

/** `undefined` for a range that is too long to list. */
export function braceAlternatives(text: string): string[] | undefined {
  const inner = text.slice(1, -1);
  const [, from, to = "", stride] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i.exec(inner) ?? [];
  if (from !== undefined) {
    if (/\d/.test(from)) return numberRange(from, to, Number(stride) || 1);
    const codes = numberRange(String(from.charCodeAt(0)), String(to.charCodeAt(0)), Number(stride) || 1);
    return codes?.map((code) => String.fromCharCode(Number(code)));
  }
  const alternatives = [""];
  let depth = 0;
  for (const token of inner.match(TOKEN) ?? []) {
    if (token === "{") depth++;
    if (token === "}") depth--;
    if (token === "," && depth === 0) alternatives.push("");
    else alternatives[alternatives.length - 1] += token;
  }
  return alternatives.length > 1 ? alternatives : [`\\{${inner}\\}`];
}
