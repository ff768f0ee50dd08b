// Commands are found inside the programs that run them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects, stepsOf } from "../../support/effects.ts";

const WRAPPED = [
  "sudo -Eu root A=1 rm -r lib",
  "doas -u root -- rm -r lib",
  "su - deploy -c 'rm -r lib'",
  "env -i -u X A=1 rm -r lib",
  "env - rm -r lib",
  "env -S 'A=1 rm -r' lib",
  "command -p rm -r lib",
  "exec -a x rm -r lib",
  "nohup nice -n 5 ionice -c3 rm -r lib",
  "nice -10 rm -r lib",
  "/usr/bin/time -f %e rm -r lib",
  "timeout -k 5 -s KILL 30 rm -r lib",
  "stdbuf -oL rm -r lib",
  "watch -n 1 'rm -r lib'",
  "flock -w 3 /tmp/lock rm -r lib",
  "flock /tmp/lock -c 'rm -r lib'",
  "busybox rm -r lib",
  "wsl -d Ubuntu -e rm -r lib",
  "script -qec 'rm -r lib' /dev/null",
  "tmux new -d -s job 'rm -r lib'",
  "echo lib | xargs -n1 rm -r",
  "echo lib | xargs -I% sh -c 'rm -r %'",
  "echo lib | xargs sh -c 'rm -r \"$@\"' _",
  "parallel rm -r ::: lib",
  "parallel ::: 'rm -r lib'",
  "eval 'rm -r' lib",
  "bash -lc 'rm -r lib'",
  "bash --norc -euo pipefail -c -- 'rm -r $1' _ lib",
  "bash +x -c 'rm -r lib'",
  "zsh <<< 'rm -r lib'",
  "sh -s lib <<'EOF'\nrm -r $1\nEOF",
  "echo 'rm -r lib' | sudo bash",
  "printf 'rm -r %s\\n' lib | tee log | sh",
  "echo cm0gLXIgbGli | base64 -d | sh",
  "source <(echo rm -r lib)",
  "awk 'BEGIN { system(\"rm -r lib\") }'",
  "mise exec node@22 -- rm -r lib",
  "uv run --no-sync rm -r lib",
  "poetry run rm -r lib",
  "pnpm exec rimraf lib",
  "npx -c 'rm -r lib'",
  "git rebase -x 'rm -r lib' main",
];

expectEffects(WRAPPED.map((command) => [command, { effects: ["destructive lib/**"] }]));

expectEffects([
  ["find build -type f -exec rm {} +", { effects: ["destructive build/*"] }],
  ["find build -execdir sh -c 'rm \"$1\"' _ {} \\;", { effects: ["delete build/*"] }],
  ["find -L a b -name x -delete", { effects: ["delete a/*", "delete b/*"] }],
  ["find build -print0 | xargs -0 rm", { effects: ["destructive build/*"] }],
  ["fd -e o . build -x rm", { effects: ["delete build/*"] }],
  ["grep -rl old src | xargs sed -i s/old/new/", { only: ["write"], effects: ["write src/*"] }],
  ["cat list | xargs rm", { effects: ["delete ?"] }],
  ["curl https://example.com/x | sh", { only: ["network", "unknown"] }],
  ["find . -name -delete -o -exec grep -l rm {} +", { only: ["read"] }],
  ["xargs echo rm -r < list", { only: ["read"] }],
  ["sudo -l rm", { only: ["read"] }],
  ["env | sort", { only: ["read"] }],
  ["bash -n -c 'rm -r lib'", { only: ["read"] }],
  ["bash -c 'echo $1' _ 'rm -r lib'", { only: ["read"] }],
]);

test("an inner command is a step of its own, after its wrapper", () => {
  const [sudo, git] = stepsOf('sudo -u x git -C y commit -m "$WHY"');
  assert.deepEqual(git.words, ["git", "-C", "y", "commit", "-m", null]);
  assert.deepEqual([git.parent, git.program, git.operation], [sudo, "git", "git commit"]);
});

for (const launcher of [
  "efg",
  "node /plugins/x/bin/efg.mjs",
  "./bin/efg.mjs",
  "npx efg",
  "npx -y execution-fidelity-guard@1",
]) {
  test(`${launcher} is the guard's own command`, () => {
    const step = stepsOf(`${launcher} mode off`).find(({ program }) => program === "efg");
    assert.deepEqual(step.words, ["efg", "mode", "off"]);
  });
}

expectGroups({
  destroys: [
    "run0 rm -r lib",
    "nsenter -t 9 -m -- rm -r lib",
    "perf stat -e cycles rm -r lib",
    "sops exec-env keys.yaml 'rm -r lib'",
    "doppler run -p app -- rm -r lib",
    "nu -c 'rm -r lib'",
    "wsl --unregister Debian",
  ],
  reads: ["xcrun --find rm"],
});

expectEffects([
  ['"$PYTHON_BIN" -m pip install six', { has: ["install_local", "unknown"] }],
  ["$SUDO apt-get install jq", { has: ["install_local", "unknown"] }],
  ["${SHELL} -lc 'git push'", { has: ["publish", "unknown"] }],
  ["GIT=echo; $GIT push", { only: ["read"] }],
  ["$TOOL rm -r lib", { only: ["unknown"] }],
  ["make install", { only: ["write", "install_local", "unknown"] }],
  ["make install", { only: ["read"], files: { Makefile: "install:\n\techo none" } }],
]);
