// The values of PowerShell words, and the code that runs while they are worked out.
import { type Context, derive, UNPROVEN } from "../shell/context.ts";
import { lookUp } from "../shell/parameters.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { reportMethod } from "./methods.ts";
import type { Part, Word } from "./syntax.ts";
import { walkStatements } from "./walk.ts";

const CONSTANTS: Record<string, string> = { NULL: "/dev/null", TRUE: "true", FALSE: "false" };

/** Members of a file that still name it. */
const SAME_PATH = /^\.(?:FullName|Path|PSPath|ProviderPath)$/i;

export function variableKey(name: string): string {
  return name
    .toUpperCase()
    .replace(/^(?:ENV|SCRIPT|GLOBAL):/, "")
    .replace(/^PSITEM$/, "_");
}

export function linesOf(output: string): string[] {
  return output.replace(/\r?\n$/, "").split("\n");
}

export function bareText(word: Word | undefined): string | undefined {
  const parts = word?.length === 1 ? word[0] : undefined;
  const texts = parts?.map((part) => (part.kind === "text" && !part.isQuoted ? part.value : undefined));
  return texts?.every((text) => text !== undefined) ? texts.join("") : undefined;
}

/** One value for each item of the word, or for each element of an item that is a list. */
export function valuesOf(word: Word, context: Context): string[] {
  return word.flatMap((parts) => valuesOfItem(parts, context));
}

function valuesOfItem(parts: Part[], context: Context): string[] {
  let values: string[] | undefined;
  for (let at = 0; at < parts.length; at++) {
    const [part, next] = [parts[at], parts[at + 1]];
    const member =
      part?.kind === "text" && !part.isQuoted && /^\.\w|^\[.*\]::\w/.test(part.value) ? part.value : undefined;
    if (member !== undefined && next?.kind === "group" && (at > 0 || member.startsWith("["))) {
      values = reportMethod(member, values?.[0] ?? UNRESOLVED, valuesOfPart(next, context), context);
      at++;
    } else if (member !== undefined && at > 0 && parts[at - 1]?.kind !== "text") {
      if (!SAME_PATH.test(member)) values = [UNRESOLVED];
    } else if (part) {
      const more = valuesOfPart(part, context);
      values = values === undefined ? more : [values.join(" ") + more.join(" ")];
    }
  }
  return values ?? [];
}

function valuesOfPart(part: Part, context: Context): string[] {
  if (part.kind === "text") {
    return [part.isQuoted ? part.value : part.value.replace(/^~(?=[\\/]|$)/, () => context.disk.home)];
  }
  if (part.kind === "variable") {
    const key = variableKey(part.name);
    return Object.hasOwn(CONSTANTS, key) ? [CONSTANTS[key] ?? ""] : (lookUp(key, context) ?? [UNRESOLVED]);
  }
  const inner = derive(context, { ...UNPROVEN, upstream: undefined });
  if (part.kind === "group") return linesOf(walkStatements(part.body, derive(inner, { stdout: "lost" })));
  // A block may run for each item that is piped in, once, or never.
  const shell = context.shell.copy();
  if (context.stdin !== undefined) shell.set("_", linesOf(context.stdin));
  walkStatements(part.body, derive(inner, { shell, stdin: undefined }));
  context.shell.join([shell, context.shell.copy()]);
  return [UNRESOLVED];
}
