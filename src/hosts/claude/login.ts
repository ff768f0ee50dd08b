// Finds the credential with which a headless Claude Code runs.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../../formats/user-error.ts";
import { KIB, readText } from "../../workspace/user-files.ts";
import type { Login } from "../headless/headless-host.ts";
import { parseSecretly } from "../headless/session-files.ts";
import { runHost } from "../install/host-cli.ts";
import { claudeHome } from "./files.ts";

const VARIABLES = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];
const SavedLogin = z.object({ claudeAiOauth: z.object({ accessToken: z.string(), expiresAt: z.nullish(z.number()) }) });

export function findClaudeLogin(file: string | undefined, env: NodeJS.ProcessEnv): Login {
  const login = (variable: string, secret: string): Login => ({
    env: { [variable]: secret, ...(env.ANTHROPIC_BASE_URL && { ANTHROPIC_BASE_URL: env.ANTHROPIC_BASE_URL }) },
    secrets: () => [secret],
  });
  const variable = VARIABLES.find((name) => env[name]);
  if (file === undefined && variable !== undefined) return login(variable, env[variable] ?? "");
  const { text, source } = file === undefined ? findSavedLogin(env) : readLoginFile(file);
  return login("CLAUDE_CODE_OAUTH_TOKEN", accessToken(text, source));
}

function readLoginFile(source: string) {
  return { text: readText(source, 64 * KIB), source };
}

function findSavedLogin(env: NodeJS.ProcessEnv): { text: string; source: string } {
  const saved = join(claudeHome(env, homedir()), ".credentials.json");
  if (existsSync(saved)) return readLoginFile(saved);
  if (process.platform === "darwin") {
    const args = ["find-generic-password", "-s", "Claude Code-credentials", "-w"];
    return { text: runHost({ bin: "/usr/bin/security", env, cwd: "." }, args), source: "The Keychain's login" };
  }
  throw new UserError(
    "Claude Code has no login. Run `claude auth login`, set ANTHROPIC_API_KEY, or use --claude-credential-file. " +
      "--model-script needs none.",
  );
}

/** The refresh token stays behind: a trial that used it would sign the user's own Claude Code out. */
function accessToken(text: string, source: string): string {
  const { accessToken, expiresAt } = parseSecretly(SavedLogin, text, source, "Claude Code").claudeAiOauth;
  if (!expiresAt || expiresAt > Date.now()) return accessToken;
  throw new UserError(`${source}: has expired. Start \`claude\` once to renew it, or use \`claude setup-token\`.`);
}
