// Finds the parts of a pattern that JavaScript accepts but reads otherwise than other languages do.
// Such a pattern never matches, so a check that forbids it would always pass.
const PARTS = /\\[pPux]\{|\\.|\[:[a-z]+:\]|[\b]/gs;
const UNKNOWN_ESCAPE = /^\\[aeghijlmoqyzACEFGHIJKLMNOQRTUVXYZ]$/;

const SPELLINGS: Record<string, string> = {
  "\\A": "(?<![^])",
  "\\z": "(?![^])",
  "\\Z": "(?![^])",
  "\\h": "[ \\t]",
  "\\R": "\\r?\\n",
};

export function findForeignSyntax(pattern: string, flags: string): string | undefined {
  // With these flags JavaScript itself refuses what it does not know.
  const isStrict = /[uv]/.test(flags);
  for (const [part] of pattern.matchAll(PARTS)) {
    if (part === "\b") return 'holds a backspace, which is what "\\b" means in double quotes. Write "\\\\b".';
    if (part.startsWith("[")) return `holds ${part}, a POSIX class, which JavaScript lacks. Write \\d, \\s or a range.`;
    if (isStrict) continue;
    if (part === "\\x{") return 'holds \\x{…}, which JavaScript lacks. Write \\u{…}, with the flag "u".';
    if (/^\\[pPu]\{$/.test(part)) return `holds ${part}…}, which needs the flag "u".`;
    if (!UNKNOWN_ESCAPE.test(part)) continue;
    const advice = SPELLINGS[part] ? `Write ${SPELLINGS[part]}.` : "For a backslash, write two.";
    return `holds ${part}, which JavaScript reads as the letter "${part[1]}". ${advice}`;
  }
  return undefined;
}
