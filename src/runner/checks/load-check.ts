// Validates one check, down to compiling its patterns and schema.
import { suggest } from "../../formats/suggestion.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import type { CaseFile } from "../cases/case-format.ts";
import type { CaseOrigin } from "../cases/load-case.ts";
import { type BuiltInCheck, type Check, GRADERS, type Grader } from "./check-format.ts";
import { patternsIn, refuseRoundedNumbers } from "./json.ts";
import { compilePattern, showPattern } from "./patterns.ts";

export async function loadCheck(declared: CaseFile["checks"][number], origin: CaseOrigin): Promise<Check> {
  const { id, grader } = declared;
  const { extensionGraders = [] } = origin;
  const source = `${origin.source}: check "${id}"`;
  if (!isBuiltIn(grader)) {
    if (extensionGraders.includes(grader)) return { ...declared, grader: "extension", name: grader };
    const advice = suggest(grader.replace(/^\w+\./, ""), [...Object.keys(GRADERS), ...extensionGraders]);
    throw new UserError(`${source}: there is no grader "${grader}". ${advice}`);
  }
  const configuration = validated<unknown>(GRADERS[grader], declared.configuration, source);
  const check = { id, grader, configuration } as BuiltInCheck;
  try {
    await compile(check);
  } catch (error) {
    throw new UserError(`${source}: ${messageOf(error)}`);
  }
  return check;
}

function isBuiltIn(grader: string): grader is Grader {
  return Object.hasOwn(GRADERS, grader);
}

async function compile({ grader, configuration }: BuiltInCheck): Promise<void> {
  if (grader === "regex") {
    const { pattern, flags, negate } = configuration;
    (negate ? compileForbidden : compilePattern)(pattern, flags);
  }
  if (grader === "json") {
    for (const pattern of patternsIn(configuration.contains)) compilePattern(pattern);
    refuseRoundedNumbers([configuration.equals, configuration.contains]);
  }
  if (grader === "schema") (await import("./schema.ts")).compileSchema(configuration.schema);
  if (grader === "shell") {
    const { expectRegex = "", notRegex = "", flags } = configuration;
    compilePattern(expectRegex, flags);
    compileForbidden(notRegex, flags);
  }
}

/** YAML's `|` and `>` add a line break, and with it the pattern would let nearly everything through. */
function compileForbidden(pattern: string, flags: string): void {
  compilePattern(pattern, flags);
  if (!pattern.endsWith("\n")) return;
  const advice = 'In YAML, write "|-" or ">-". If the line break is meant, write it as an escape.';
  throw new Error(`the pattern ${showPattern(pattern)} ends in a line break. ${advice}`);
}
