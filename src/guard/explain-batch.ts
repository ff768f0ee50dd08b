// Explains many commands, one JSON line each.
import { resolve } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../formats/json-text.ts";
import { UserError } from "../formats/user-error.ts";
import { validated } from "../formats/validate.ts";
import { WINDOWS_PATH } from "../hosts/payload.ts";
import type { Settings } from "../workspace/settings.ts";
import { type Explanation, explainerFor } from "./explain.ts";

const row = z.object({
  command: z.string(),
  cwd: z.nullish(z.string()),
  shell: z.nullish(z.enum(["bash", "powershell"])),
});

/** A line that cannot be read gives `{ error }`, so that the answers stay in step with the lines. */
export async function* explainLines(
  lines: AsyncIterable<string>,
  defaultCwd: string,
  settings: Settings,
): AsyncGenerator<Explanation | { error: string }> {
  let current = { cwd: defaultCwd, explain: await explainerFor(defaultCwd, settings) };
  let number = 0;
  for await (const line of lines) {
    const source = `line ${++number}`;
    if (line.trim() === "") continue;
    try {
      const { command, cwd: given, shell } = validated(row, parseJson(line.trim(), source), source);
      const cwd = given && WINDOWS_PATH.test(given) ? given : resolve(defaultCwd, given ?? ".");
      if (cwd !== current.cwd) current = { cwd, explain: await explainerFor(cwd, settings) };
      yield current.explain({ tool: "Bash", kind: "shell", command, cwd, dialect: shell ?? "bash" });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      yield { error: error.message };
    }
  }
}
