// The settings that put a real host behind the candidate, the judge or the reviewer.
import { HOST_NAMES } from "../../hosts/host-event.ts";
import { choice, count, MAX_TIMEOUT_MS, path, text, toggle } from "../settings/flag-kinds.ts";

export const HOST_FLAGS = {
  host: choice(HOST_NAMES, "the real host that plays the candidate"),
  model: text("name", "the candidate's model (default: the host's)"),
  effort: text("level", "the candidate's reasoning effort (default: the host's)"),
  "model-script": path("file", "put a scripted model behind every real host: no login, no cost"),
  "semantic-host": choice(HOST_NAMES, "the real host that judges semantic checks"),
  "semantic-model": text("name", "the judge's model"),
  "semantic-effort": text("level", "the judge's reasoning effort"),
  "advisory-host": choice(HOST_NAMES, "the real host that reviews the work"),
  "advisory-model": text("name", "the reviewer's model"),
  "advisory-effort": text("level", "the reviewer's reasoning effort"),
  "claude-bin": path("file", "Claude Code's program (default: claude on PATH)"),
  "claude-credential-file": path("file", "a .credentials.json to use instead of your own login"),
  "claude-project-settings": toggle("trust a fixture's .claude/settings.json"),
  "claude-timeout-ms": count("replaces --timeout-ms for Claude Code", MAX_TIMEOUT_MS),
  "codex-bin": path("file", "Codex's program (default: codex on PATH)"),
  "codex-auth-file": path("file", "an auth.json to use instead of your own login"),
  "codex-entrypoint": choice(["exec", "app-server"], "how Codex is run (default: exec, or app-server with goals)"),
  "codex-timeout-ms": count("replaces --timeout-ms for Codex", MAX_TIMEOUT_MS),
};
