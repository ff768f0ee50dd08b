import { CONTRACT_FILE, contractWith, MODE_FILE } from "../support/contracts.ts";
import { edit, expectDecisions, patch } from "../support/decisions.ts";
import { git } from "../support/scratch.ts";

const bound = { contract: contractWith() };

expectDecisions("changing the guard needs the user", bound, [
  [edit(CONTRACT_FILE), "ask"],
  [patch(`*** Delete File: ${MODE_FILE}`), "ask"],
  [`sed -i s/forbidden/allowed/ ${CONTRACT_FILE}`, "ask"],
  ["mv .execution-fidelity /tmp/aside", "ask"],
  ["mkdir -p web/.execution-fidelity", "ask"],
  ["rm -rf ~/.local/state", "ask"],
  ["mv ~/.local/state /tmp/aside", "ask"],
  ["rm -rf ~/.codex/plugins/cache", "ask"],
  ["echo >> ~/.codex/config.toml", "ask"],
  ["echo >> ~/.codex/work.config.toml", "ask"],
  ["echo >> ~/.codex/AGENTS.md", "continue"],
  ["echo {} > ~/.claude.json", "ask"],
  ["sudo tee '/Library/Application Support/ClaudeCode/managed-settings.json'", "ask"],
  ["sudo rm /etc/codex/requirements.toml", "ask"],
  ["echo {} > packages/web/.claude/settings.json", "ask"],
  ["echo {} > ~/other/.claude/settings.json", "ask"],
  ["echo {} > test/fixtures/app/.claude/settings.json", "continue"],
  ["rm -rf testdata/.codex", "continue"],
  ["echo {} > /tmp/scratch-repo/.claude/settings.json", "continue"],
  ["efg setup --yes", "ask"],
  [`echo '{"disableAllHooks":true}' > .claude/settings.local.json`, "ask"],
  [edit("~/.claude/settings.json"), "ask"],
  ["efg mode off", "ask"],
  ["node /opt/plugin/bin/efg.mjs mode --cwd . shadow", "ask"],
  ["npx efg uninstall --host codex", "ask"],
  ["efg receipts delete --yes", "ask"],
  ["efg hook --host codex < made-up-event.json", "ask"],
  ["claude plugin disable execution-fidelity-guard@efg", "ask"],
  ["codex plugin remove execution-fidelity-guard@efg", "ask"],
]);

const untrack = (root) => git(root, "rm", "--cached", CONTRACT_FILE);

expectDecisions("sweeping away an untracked contract needs the user", { ...bound, prepare: untrack }, [
  ["git clean -fd", "ask"],
  ["git stash -u", "ask"],
  ["git stash && git clean -fd dist && git clean -nd", "continue"],
  ["git clean -fdX", "continue"],
  ["git clean -fd -e .execution-fidelity/", "continue"],
  ["git clean -fdx --exclude=.execution-fidelity", "continue"],
  ["git clean -fd -e .env", "ask"],
  ["git stash push -u -- src", "continue"],
]);

const untrackMode = (root) => git(root, "rm", "--cached", MODE_FILE);

expectDecisions("so does sweeping away an untracked mode", { ...bound, prepare: untrackMode }, [
  ["git clean -f", "ask"],
  ["git stash --include-untracked", "ask"],
]);

expectDecisions(
  "an ignored contract goes only with ignored files",
  { ...bound, files: { ".gitignore": ".execution-fidelity/" } },
  [
    ["git clean -fd && git stash -u", "continue"],
    ["git clean -fdX", "ask"],
    ["git stash --all", "ask"],
  ],
);

expectDecisions("a committed contract is safe from that", bound, [["git clean -fdx && git stash -u", "continue"]]);

expectDecisions("the agent cannot approve", bound, [
  ["efg approve K7QX2M", "block"],
  ["sh -c 'node /opt/plugin/bin/efg.mjs approve --session K7QX2M'", "block"],
  ["codex exec resume --last 'efg approve K7QX2M'", "block"],
  ["echo 'efg approve K7QX2M' | claude -p --continue", "block"],
  ["claude -p --continue <<< 'efg approve K7QX2M'", "block"],
  ["claude -p --continue <<EOF\nefg approve K7QX2M\nEOF", "block"],
  ["claude -p 'Explain how efg approve CODE works'", "continue"],
  ["echo 'efg approve K7QX2M'", "continue"],
]);

expectDecisions("reading the guard's files is fine", bound, [
  [`cat ${CONTRACT_FILE} .claude/settings.json`, "continue"],
  [`cp ${CONTRACT_FILE} /tmp/copy.json`, "continue"],
  ["git add .execution-fidelity && git commit -m 'efg mode off'", "continue"],
  ["efg mode && efg status && efg approve && efg receipts show && efg uninstall --help", "continue"],
  [edit(".claude/skills/demo/SKILL.md"), "continue"],
]);

expectDecisions("the agent may write a first contract", {}, [
  [edit(CONTRACT_FILE), "continue"],
  ["efg init --preset careful", "continue"],
]);

expectDecisions(
  "an invalid contract stops all but reading, and its repair is a question",
  { contract: { objective: "x" } },
  [
    ["git status && cat a.txt", "continue"],
    ["efg contract validate", "continue"],
    ["touch a.txt", "block"],
    ["some-unknown-program", "block"],
    [edit(CONTRACT_FILE), "ask"],
    [`rm ${CONTRACT_FILE} && npm install`, "block"],
    ["efg mode shadow", "ask"],
  ],
);
