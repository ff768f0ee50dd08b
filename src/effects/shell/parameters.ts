// The values of `$name` and `${name…}`.
import type { ParameterExpansionPart, ParameterOperation } from "unbash";
import { isResolved, splitName, UNRESOLVED } from "../unresolved.ts";
import type { Context } from "./context.ts";
import { expandPattern, expandText, walkSubstitutions } from "./expand.ts";
import { matchesGlob, unescapeGlob } from "./globs.ts";

const MAX_TRIMMED_LENGTH = 256;

function specialParameter(name: string, { shell, disk }: Context): string[] | undefined {
  const { positional } = shell;
  if (/^\d+$/.test(name)) return positional && [positional[Number(name)] ?? ""];
  if (name === "@" || name === "*") return positional?.slice(1);
  if (name === "#") return positional?.every(isResolved) ? [String(positional.length - 1)] : undefined;
  if (name === "PWD") return [shell.cwd ?? UNRESOLVED];
  if (name === "HOME" || name === "USERPROFILE") return [disk.home];
  if (name === "TMPDIR" || (disk.platform === "windows" && /^TE?MP$/.test(name))) return [disk.temp];
  if (name === "IFS") return [" "];
  const folder = disk.variable(name);
  return folder === undefined ? undefined : [folder];
}

/** A parameter's elements, or `undefined` when this call did not set it and the environment may have. */
export function lookUp(name: string, context: Context): string[] | undefined {
  const elements = context.shell.get(name) ?? specialParameter(name, context);
  const size = elements?.reduce((sum, element) => sum + element.length + 1, 0) ?? 0;
  return context.analysis.affords(size) ? elements : [UNRESOLVED];
}

/** One value, or one for each element of `$@` and `${name[@]}`. */
export function expandParameter(name: string, context: Context, index?: string): string[] | undefined {
  const elements = lookUp(name, context);
  if (elements === undefined || name === "@" || index === "@") return elements;
  if (name === "*" || index === "*") return [elements.join(" ")];
  if (index === undefined) return [elements[0] ?? ""];
  return [/^\d+$/.test(index) && elements.every(isResolved) ? (elements[Number(index)] ?? "") : UNRESOLVED];
}

export function expandBraced(part: ParameterExpansionPart, context: Context): string[] {
  const { operation, parameter } = part;
  const values = part.prefix
    ? [UNRESOLVED]
    : expandParameter(parameter, context, part.index && expandText(part.index, context));
  if (operation === undefined) return values ?? [UNRESOLVED];
  if (operation.type !== "Default") {
    const change = changeOf(operation, context);
    return (values ?? [UNRESOLVED]).map((value) =>
      change && !value.includes(UNRESOLVED) ? change(splitName(value).word) : UNRESOLVED,
    );
  }
  const operand = expandText(operation.operand, context);
  if (operation.operator.endsWith("?")) return values ?? [UNRESOLVED];
  const isSet = values !== undefined && values.join("") !== "";
  if (operation.operator.endsWith("+")) return [values?.every(isResolved) ? (isSet ? operand : "") : UNRESOLVED];
  if (isSet) return values;
  if (operation.operator.endsWith("=")) context.shell.set(parameter, [operand]);
  return [operand];
}

function changeOf(operation: ParameterOperation, context: Context): ((value: string) => string) | undefined {
  if (operation.type === "Remove") {
    const pattern = expandPattern(operation.operand, context);
    return isResolved(pattern) ? (value) => trimmed(value, pattern, operation.operator, context) : undefined;
  }
  if (operation.type === "Replace") {
    const pattern = expandPattern(operation.pattern, context);
    const replacement = expandText(operation.replacement, context);
    if (/[*?[]/.test(pattern) || !isResolved(pattern) || replacement.length > MAX_TRIMMED_LENGTH) return undefined;
    if (operation.operator === "/") return (value) => value.replace(unescapeGlob(pattern), () => replacement);
    if (operation.operator === "//") return (value) => value.replaceAll(unescapeGlob(pattern), () => replacement);
    return undefined;
  }
  walkSubstitutions(operation, context);
  return undefined;
}

/** `#` trims the start and `%` the end; doubled, they take the longest match. */
function trimmed(value: string, pattern: string, operator: string, context: Context): string {
  if (value.length > MAX_TRIMMED_LENGTH || !context.analysis.affords(value.length * pattern.length)) return UNRESOLVED;
  const cuts = Array.from({ length: value.length + 1 }, (_, index) => index);
  if (operator === "##" || operator === "%") cuts.reverse();
  if (operator.startsWith("#")) return value.slice(cuts.find((cut) => matchesGlob(value.slice(0, cut), pattern)));
  return value.slice(
    0,
    cuts.find((cut) => matchesGlob(value.slice(cut), pattern)),
  );
}
