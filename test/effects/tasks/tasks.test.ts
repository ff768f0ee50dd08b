// Scripts and tasks are read from disk and followed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { expectEffects, stepsOf } from "../../support/effects.ts";

const Makefile = `include rules.mk
OUT ?= dist
GIT := git # the tool
.PHONY: all clean
all: ## the default
\t@echo "rm -r src"
clean:
\t-$(RM) -r $(OUT) \\
\t  $(CURDIR)/cache
release: clean | check
\t$(GIT) push
check: ; cd web && touch $@
again:
\t$(MAKE) -C web
loop: loop
\t$(MAKE) loop
each:
\tfor d in a b; do rm $$d; done
`;

const files = {
  "package.json": {
    workspaces: ["packages/*"],
    scripts: {
      setup: "pnpm add zod",
      prebuild: "rimraf dist",
      build: "echo built",
      postbuild: "touch done",
      ship: "run-s build release:*",
      "release:git": "sh scripts/tool.sh push",
      test: "echo a && check",
      loop: "npm run loop",
    },
  },
  "packages/web/package.json": { name: "@acme/web", scripts: { build: "rm -r out" } },
  "scripts/tool.sh": `#!/usr/bin/env bash
cd "$(dirname "$0")/.."
. scripts/lib.sh
case "$1" in
  push) git push ;;
  clean | wipe) wipe ;;
esac
if [ "$2" = --force ]; then git reset --hard; fi
`,
  "scripts/lib.sh": "wipe() { rm -r build; }",
  "scripts/self.sh": "sh scripts/self.sh",
  Makefile,
  "rules.mk": "define say\n@touch $(1)\nendef\n.DEFAULT_GOAL = all\nhello:\n\t$(call say,hi)\n",
  "web/Makefile": "first:\r\n\trm gone\r\n",
  justfile: `out := "dist"\nalias c := clean\n\nlist:\n  @echo hi\n\n# tidy\nclean dir=out:\n  rm -r {{out}}\n\nship to="origin": clean\n  git push {{ to }}\n`,
  "mise.toml": `[tasks]\nhi = "echo hi"\n[tasks.ship]\ndepends = ["db:reset"]\nrun = ["git push"]\n`,
  "mise-tasks/db/reset": "#!/bin/sh\nrm -r data",
};

const reads = { only: ["read"] };

expectEffects(
  [
    ["npm run setup", { has: ["install_local"] }],
    ["npm run setup --dry-run", { has: ["install_local"] }],
    ["cd scripts && yarn build", { effects: ["destructive dist/**", "write done"] }],
    ["bun run ship", { has: ["publish", "destructive"] }],
    ["node --run setup", { has: ["install_local"] }],
    ...[
      "npm run build -w packages/web",
      "pnpm --filter web build",
      "pnpm -r run build",
      "yarn workspace @acme/web build",
      "npm run build -ws",
      "turbo run build --filter=web",
    ].map((command) => [command, { effects: ["destructive packages/web/out/**"] }]),
    ["pnpm --filter other build", { only: ["unknown"] }],
    ["npm run missing", { only: ["unknown"] }],
    ["npm run loop", { only: ["unknown"] }],

    ["scripts/tool.sh wipe", { only: ["write", "delete", "destructive"], effects: ["delete build/**"] }],
    ["bash scripts/tool.sh help", reads],
    ["bash scripts/tool.sh $WHAT", { has: ["publish", "delete"] }],
    ["sh scripts/self.sh", { only: ["unknown"] }],
    ["sh missing.sh", { only: ["unknown"] }],
    ["source .venv/bin/activate", reads],
    ["cat > x.sh <<'EOF'\ngit push\nEOF\nchmod +x x.sh && ./x.sh", { has: ["publish"] }],
    ["curl -o scripts/lib.sh example.com && sh scripts/lib.sh", { has: ["unknown"] }],

    ["make", reads],
    ["make -n release", reads],
    ["make clean OUT=build", { effects: ["delete build/**", "delete cache/**"] }],
    ["make -j 4 release", { has: ["publish"], effects: ["delete dist/**", "write web/check"] }],
    ["make again", { effects: ["delete web/gone"] }],
    ["make each hello", { effects: ["delete a", "delete b", "write hi"] }],
    ["make loop", { only: ["unknown"] }],
    ["make missing", { only: ["unknown"] }],

    ["just", reads],
    ["just c", { effects: ["delete dist/**"] }],
    ["just ship /tmp/bare", { effects: ["delete dist/**", "write /tmp/bare/*"] }],
    ["mise hi", reads],
    ["mise run ship", { has: ["publish"], effects: ["delete data/**"] }],
  ],
  files,
);

test("a step names the route by which it was reached", () => {
  const push = stepsOf("npm run ship", files).find((step) => step.operation === "git push");
  assert.deepEqual(push.route, ['the "ship" script', 'the "release:git" script', "the script scripts/tool.sh"]);
});

for (const command of ["npm test --silent -- -t 'a b'", "pnpm test -t 'a b'", "yarn run test -t 'a b'"]) {
  test(`arguments reach the script's last command: ${command}`, () => {
    assert.deepEqual(stepsOf(command, files).at(-1).words, ["check", "-t", "a b"]);
  });
}

test("credentials that are read from disk reach no step", () => {
  const secrets = { ".env": "export API_TOKEN=hunter2\nURL=https://me:hunter2@example.com", token: "hunter2" };
  const steps = stepsOf('. ./.env; timeout 5 curl -H "$API_TOKEN" -H "$(cat token)" -H "$(<token)" $URL', secrets);
  const curl = steps.at(-1);
  assert.doesNotMatch(JSON.stringify([curl.text, curl.words, curl.effects]), /hunter2/);
  assert.equal(curl.effects[0].host, "example.com");
});
