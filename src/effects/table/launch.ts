// Finds what a command's first word names: a program of the catalogue, or a script on disk.
import { baseName } from "../paths.ts";
import { findProgram } from "../programs/catalogue.ts";
import { runExecutable } from "../programs/shells.ts";
import { interpret } from "./interpret.ts";
import type { Invocation } from "./invocation.ts";

/** A path that leads to an installed program, or to a build tool's standard launcher, unlike `./scripts/install`. */
const INSTALLED =
  /(?:^|[\\/])(?:(?:s?bin|\.bin|\.?v?env[\\/]Scripts|shims|nodejs|git-core)[\\/][^\\/]+|gradlew(?:\.bat)?|mvnw(?:\.cmd)?|composer\.phar|efg\.mjs)$|\.exe$/i;

export function launch(run: Invocation, [command = "", ...words]: string[]): void {
  const isPath = /[\\/]/.test(command);
  const isOwnScript = /^(?:\.\/)?bin\//.test(command) && /^#!.*sh\b/.test(run.readFile(command) ?? "");
  const found = !isPath || (INSTALLED.test(command) && !isOwnScript) ? findProgram(baseName(command)) : undefined;
  if (found) {
    run.step.program = found.name;
    run.step.operation = found.name;
    interpret(run, found.entry, words);
  } else if (isPath) runExecutable(run, command, words);
  else run.unknown();
}
