// Reads the files that people write for the runner, and refuses what would be read otherwise than it was meant.
import { parseAuthoredJson } from "../../formats/authored-json.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { MIB, readText } from "../../workspace/user-files.ts";

export const MAX_DOCUMENT_BYTES = 40 * MIB;

/** JSON or YAML. Undefined if the document is not wanted, in which case it may say what it likes. */
export async function readDocument(file: string, isWanted = (_document: unknown) => true): Promise<unknown> {
  const text = readText(file, MAX_DOCUMENT_BYTES);
  const { document, misreading } = /\.ya?ml$/i.test(file)
    ? (await import("./yaml-text.ts")).parseYaml(text, file)
    : { document: parseAuthoredJson(text, file), misreading: undefined };
  if (!isWanted(document)) return undefined;
  if (misreading !== undefined) throw new UserError(`${file}: ${misreading}`);
  return withoutLoss(document, file);
}

export function readJsonDocument(file: string, maxBytes: number): unknown {
  return withoutLoss(parseAuthoredJson(readText(file, maxBytes), file), file);
}

/** zod and ajv skip a key named `__proto__`, and JSON writes an infinite number as null. */
export function withoutLoss(document: unknown, source: string): unknown {
  JSON.stringify(document, (key, value) => {
    if (key === "__proto__") throw new UserError(`${source}: the name "__proto__" is not supported. Use another.`);
    if (isInfinite(value)) throw new UserError(`${source}: ${key}: the number is too large.`);
    return value;
  });
  return document;
}

export function isInfinite(value: unknown): boolean {
  return typeof value === "number" && !Number.isFinite(value);
}

/** `known` has the form `{{efg.NAME}}`. Other templates' braces are left alone. */
export function findMisspeltPlaceholder(text: string, known: string): string | undefined {
  const isMeant = ([whole, prefix, name]: RegExpMatchArray) =>
    whole !== known && (prefix?.toLowerCase() === "efg" || known.endsWith(`.${name}}}`));
  const found = [...text.matchAll(/\{\{ *(\w+)\.([\w-]+) *\}\}/g)].find(isMeant);
  return found && `${found[0]} is not a placeholder. Did you mean ${known}?`;
}

/** Makes whatever `work` throws, or rejects with, a fault of the user's input at `source`. */
export function blaming<Result>(source: string, work: () => Result): Result {
  const blame = (error: unknown): never => {
    throw new UserError(`${source}: ${messageOf(error)}`);
  };
  try {
    const result = work();
    return result instanceof Promise ? (result.catch(blame) as Result) : result;
  } catch (error) {
    return blame(error);
  }
}

/** Sevro's placeholders mean what ours of the same name do. */
export function withOwnPlaceholders(text: string): string {
  return text.replaceAll("{{sevro.", "{{efg.");
}
