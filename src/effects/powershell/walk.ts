// Walks PowerShell statements in the order in which they run. Output is text, with one value to a line.
import { MAX_DEPTH, type Pipe } from "../analysis.ts";
import { type Context, derive, giveUp, UNPROVEN } from "../shell/context.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { walkCommand } from "./command.ts";
import { parsePowerShell } from "./parse.ts";
import type { Statement } from "./syntax.ts";
import { linesOf, variableKey } from "./values.ts";

export function walkPowerShell(code: string, outer: Context): string {
  const parsed = parsePowerShell(code.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
  // PowerShell takes a backslash for a separator on every platform.
  const context: Context = derive(outer, { disk: { ...outer.disk, platform: "windows" } });
  if (parsed?.isWhole) return walkStatements(parsed.statements, context);
  walkStatements(parsed?.statements ?? [], derive(context, UNPROVEN));
  return giveUp(code, context);
}

export function walkStatements(statements: Statement[], outer: Context): string {
  if (outer.depth >= MAX_DEPTH) return giveUp(statements[0]?.commands[0]?.text ?? "", outer);
  // Only the `&&` chain that ends the code decides its exit status.
  const chainStart =
    statements.findLastIndex(({ joiner }, index) => joiner !== "&&" && index < statements.length - 1) + 1;
  let output = "";
  for (const [index, statement] of statements.entries()) {
    const isBackground = outer.isBackground || statement.joiner === "&";
    const isLast = index >= chainStart && statements[index - 1]?.joiner !== "||";
    const mustSucceed = outer.mustSucceed && isLast && !isBackground && statement.assigns === undefined;
    const context = derive(outer, { depth: outer.depth + 1, isBackground, mustSucceed, mustNotAbort: false });
    if (statement.key !== undefined) output += `-${statement.key}:${walkPipeline(statement, context).trimEnd()}\n`;
    else if (statement.assigns === undefined) output += walkPipeline(statement, context);
    else {
      const values = linesOf(walkPipeline(statement, derive(context, { stdout: "lost" })));
      for (const name of statement.assigns) outer.shell.set(variableKey(name), values);
    }
  }
  return output;
}

function walkPipeline({ commands }: Statement, context: Context): string {
  let stdin = context.stdin;
  let upstream: Pipe | undefined;
  for (const [index, command] of commands.entries()) {
    const isLast = index === commands.length - 1;
    const pipe: Pipe | undefined = isLast ? undefined : { readers: [], next: context.downstream };
    if (upstream && pipe) upstream.next = pipe;
    const piped = pipe && ({ mustSucceed: false, stdout: "piped", downstream: pipe } as const);
    stdin = walkCommand(command, derive(context, { ...piped, stdin, upstream }));
    upstream = pipe;
  }
  return stdin ?? UNRESOLVED;
}
