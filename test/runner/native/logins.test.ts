import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { findClaudeLogin } from "../../../src/hosts/claude/login.ts";
import { findCodexLogin } from "../../../src/hosts/codex/login.ts";
import { scratchFolder } from "../../support/scratch.ts";

const claude = (accessToken, expiresAt) => ({ claudeAiOauth: { accessToken, refreshToken: "refresh", expiresAt } });
const folder = scratchFolder({
  ".credentials.json": claude("saved"),
  "auth.json": { OPENAI_API_KEY: null, tokens: { access_token: "saved" } },
  "named.json": { ...claude("named"), OPENAI_API_KEY: "named" },
  "expired.json": claude("old", 1),
  "broken.json": "sk-dummy-pasted-alone",
});
const homes = { CLAUDE_CONFIG_DIR: folder, CODEX_HOME: folder };

for (const [find, variable] of [
  [findClaudeLogin, "ANTHROPIC_API_KEY"],
  [findCodexLogin, "CODEX_API_KEY"],
]) {
  const env = { ...homes, [variable]: "variable" };

  test(`${find.name}: a named file, then a variable, then the saved login`, () => {
    const logins = [find(join(folder, "named.json"), env), find(undefined, env), find(undefined, homes)];
    assert.deepEqual(
      logins.map((login) => login.secrets()[0]),
      ["named", "variable", "saved"],
    );
    assert.doesNotMatch(JSON.stringify(logins[0]), /variable|refresh/);
  });

  test(`${find.name}: a named file has no fallback, and is never quoted`, () => {
    assert.throws(() => find(join(folder, "missing.json"), env), /does not exist/);
    assert.throws(() => find(join(folder, "broken.json"), env), /broken\.json: is not a login as [\w ]+ saves it\.$/);
  });
}

test("an expired Claude Code login is refused before any trial", () => {
  assert.throws(() => findClaudeLogin(join(folder, "expired.json"), homes), /has expired/);
});
