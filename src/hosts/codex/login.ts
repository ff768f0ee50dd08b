// Finds the credential with which a headless Codex runs.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../../formats/user-error.ts";
import { KIB, readText } from "../../workspace/user-files.ts";
import type { Login } from "../headless/headless-host.ts";
import { parseSecretly } from "../headless/session-files.ts";
import { codexHome } from "./files.ts";

const SavedLogin = z
  .object({ OPENAI_API_KEY: z.nullish(z.string()), tokens: z.nullish(z.record(z.string(), z.unknown())) })
  .check(z.refine((login) => Boolean(login.OPENAI_API_KEY ?? login.tokens)));

export function findCodexLogin(named: string | undefined, env: NodeJS.ProcessEnv): Login {
  const route: Login["env"] = env.OPENAI_BASE_URL ? { OPENAI_BASE_URL: env.OPENAI_BASE_URL } : {};
  const key = env.CODEX_API_KEY || env.OPENAI_API_KEY;
  if (named === undefined && key) return { env: { ...route, CODEX_API_KEY: key }, secrets: () => [key] };
  const file = resolve(named ?? join(codexHome(env, homedir()), "auth.json"));
  if (named === undefined && !existsSync(file)) {
    throw new UserError(
      "Codex has no login in a file. Run `codex login`, set CODEX_API_KEY, or use --codex-auth-file. " +
        "--model-script needs none.",
    );
  }
  const first = secretsIn(file);
  // Codex may renew its tokens during a run.
  return { env: route, file, secrets: () => [...first, ...secretsIn(file)] };
}

function secretsIn(file: string): string[] {
  const { OPENAI_API_KEY, tokens } = parseSecretly(SavedLogin, readText(file, 64 * KIB), file, "Codex");
  return [OPENAI_API_KEY, ...Object.values(tokens ?? {})].filter((value) => typeof value === "string");
}
