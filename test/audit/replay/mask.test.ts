// Masking credentials in commands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { masked, withoutFileContent } from "../../../src/audit/replay/mask.ts";

const SECRET = "Zq81xKd02LmPw7Rt5Yb3Nc6Vh9Gj4Fs0Aa11";

const WITH_SECRETS = [
  "gh auth login --with-token <<< ghp_%",
  "echo github_pat_% | docker login",
  "OPENAI=sk-proj-% node run.js",
  "slack xoxb-%",
  "echo npm_% > token",
  "jwt decode eyJ%.eyJ%.%",
  "git push https://dev:%@git.example.invalid/app.git",
  "git clone https://%@git.example.invalid/app.git",
  "psql postgres://app:p@ss%@db/app",
  "curl -H 'Authorization: Bearer %' localhost",
  'curl -H "authorization: Basic %" localhost',
  "curl -H 'X-Api-Key: %' -H 'Cookie: a=1; sid=%' localhost",
  "curl -u dev:% localhost",
  "curl 'localhost/?a=1&access_token=%&sig=%'",
  `curl -d '{"password": "two words %"}' localhost`,
  'curl -d "{\\"client_secret\\":\\"%\\"}" localhost',
  "export AWS_SECRET_ACCESS_KEY=%",
  "PGPASSWORD='%' psql",
  "npm config set //registry.example.invalid/:_authToken %",
  "aws configure set aws_secret_access_key %",
  "Here is the key: % and then deploy",
  "vercel deploy --token %",
  "mysql -u root -p% app",
  "docker login -u dev -p %",
  "echo % | docker login -u dev --password-stdin",
  "SECRET_KEY_BASE=% DB_PASSWORD_PROD=% GITHUB_TOKEN_2=% PASS=% KEY=% rails s",
  "redis-cli -a % ping; mongosh -u dev -p %; sqlcmd -P %",
  "gh secret set DEPLOY --body %",
  "curl -b 'sid=%' https://api.telegram.org/bot123:%/getMe",
  "openssl enc -pass pass:%",
  `psql -c "ALTER USER app WITH PASSWORD '%'"`,
  "run gsk_% xai-% lin_api_%",
  "curl https://hooks.slack.com/services/T0/B0/%",
  "cat > id <<E\n-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----\nE",
  `echo ${"x".repeat(1980)} ghp_%`,
];

/** These give a secret away by their place alone. */
const WITH_PLAIN_SECRETS = [
  "twine upload -u dev -p % dist/*",
  "npm publish --otp %; npm publish --otp=%",
  "kubectl create secret generic db --from-literal=url=% --from-literal user=%",
  `psql -c "create role app login password '%'"`,
  "run --db-pwd %",
];

const HARMLESS = [
  "just --pwd src/app build",
  "go test -run TestHandleOAuth2CallbackWithS3Backend ./...",
  "git switch fix/ENT-1234-handleNullPointerInV2Parser",
  'curl -H "Authorization: Bearer $TOKEN" localhost:3000/a@b',
  'GH_TOKEN="$(gh auth token)" gh pr list',
  "mkdir -p src/task-runner && git push -u origin main",
  "docker run -u 1000:1000 -p 80:80 app",
  "git show 3f786850e387550fdab836ed7e6dc881de23001b",
  "grep -rn password src/token.ts",
  "echo $npm_package_version",
  'date -u +%H:%M; date -u "+%T:%N"',
  "MAX_TOKENS=100 TOKEN_FILE=a.txt KEYBOARD=us node run.js",
  'echo "$PASS" | docker login --password-stdin',
];

for (const template of WITH_SECRETS) {
  test(`masks ${template.slice(0, 60)}`, () => {
    assert.doesNotMatch(masked(template.replaceAll("%", SECRET)), new RegExp(SECRET.slice(0, 4)));
  });
}

for (const command of HARMLESS) {
  test(`leaves ${command}`, () => assert.equal(masked(command), command));
}

for (const template of WITH_PLAIN_SECRETS) {
  test(`masks ${template}`, () => assert.doesNotMatch(masked(template.replaceAll("%", "hunter2")), /hunter2/));
}

test("a file that a heredoc writes is left out, and a script that one runs is not", () => {
  const written = "cat > .env <<'END'\nA=1\nEND\ncat <<END | tee -a b\nB=2\nEND\nls";
  assert.equal(withoutFileContent(written), written.replace(/\w=\d/g, "[content left out]"));
  assert.equal(withoutFileContent("sh <<END\nrm a\nEND"), "sh <<END\nrm a\nEND");
});
