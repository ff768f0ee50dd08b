// What the user's word lets through under `careful`, from hook event to reply.
import assert from "node:assert/strict";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { careful, conversation } from "../support/conversations.ts";
import { writeFiles } from "../support/scratch.ts";

const PR = "gh pr create --fill";
const REPLY = "gh api repos/acme/app/pulls/7/comments/1/replies -f body=done";

conversation("a push is of the branch at hand, for the session", [
  "? git push",
  "> commit and push",
  "? git push origin main",
  "? git push origin other",
  "? git push --all",
  "? git push --tags",
  "? git push https://elsewhere.example/x.git topic",
  "? git push --force",
  "? git push --no-verify",
  "? git push origin --delete topic",
  `? ${PR}`,
  "+ git push -u origin topic",
  "> the lint is red",
  "+ git commit -am lint && git push",
  "@ second",
  "? git push -u origin second",
]);

conversation("a request may be for a branch that is yet to be made, but only in its turn", [
  "> put this on a new branch and push it",
  "+ git switch -c fix && git push -u origin fix",
  "> push",
  "> never mind, start on the next thing",
  "? git switch -c later && git push -u origin later",
]);

conversation("the default branch must be named or checked out, and is granted for one turn", [
  "> push",
  "? git switch main && git merge topic && git push",
  "> push it to main",
  "+ git push origin HEAD:main",
  "> thanks, now fix the typo",
  "? git push origin HEAD:main",
  "@ main",
  "> open a PR",
  "? git push",
  "> push",
  "+ git push",
  "? git push -f",
  "> one more thing",
  "? git push",
]);

conversation("one pull request brings its push, its edits and its replies, and no second one", [
  "> open a PR",
  "? gh pr comment 3 --body hi",
  "+ git push -u origin topic",
  `+ ${PR} 2>&1 | tail => error: could not add label`,
  `+ ${PR} => https://git.example.invalid/acme/app/pull/7`,
  `? ${PR} --title again`,
  "> there is a review",
  "+ gh pr edit 7 --body better",
  `+ ${REPLY}`,
  "? gh pr comment 8 --body hi",
  "? gh pr review 7 --approve",
  "? gh pr close 7",
  "? gh pr merge 7",
]);

conversation("a pull request that could not be opened may be tried from another branch", [
  "> open a PR",
  `+ ${PR} --head topci 2>&1 => error: no such branch`,
  `+ ${PR} --head topic => https://git.example.invalid/acme/app/pull/7`,
]);

conversation("a change to a hosted service stays with that service", [
  "> upload the report to s3",
  "? curl -X POST https://api.example.com/s3",
  "? ssh web1.example.com systemctl restart nginx",
  "+ aws s3 cp report.pdf s3://reports/",
  "> add the DNS record in cloudflare",
  "? aws s3 cp report.pdf s3://reports/",
  "+ curl -X POST https://api.cloudflare.com/client/v4/zones/1/dns_records -d @record.json",
]);

conversation("a merge is of one pull request, without --admin, in that turn", [
  "> merge it",
  "? gh pr merge 7 --admin",
  "+ gh pr merge 7 --squash --delete-branch",
  "? gh pr merge 8",
  "> merge #9",
  "? gh pr merge 7",
  "> on second thoughts, what is left?",
  "? gh pr merge 9",
]);

conversation("a force push is for that turn, and leaves an ordinary one", [
  "> rebase and force push",
  "? git push -f origin main",
  "+ git push --force-with-lease",
  "> fix the test",
  "? git push --force-with-lease",
  "+ git push",
]);

conversation("replies stay on their pull request", [
  "> reply to the review comments",
  "? gh issue comment 3 --body hi",
  `+ ${REPLY}`,
  `+ gh api graphql -f query='mutation { resolveReviewThread(input: {threadId: "a"}) { thread { id } } }'`,
  "? gh pr comment 8 --body hi",
  "? gh pr comment 7 -R other/repo --body hi",
  "? git push",
]);

conversation("an issue is one issue, by any route", [
  "> file a ticket for that",
  '+ mcp__linear__create_issue {"title":"a"} => Created ENG-5',
  '? mcp__linear__create_issue {"title":"b"}',
  '+ mcp__linear__update_issue {"id":"ENG-5","priority":1}',
  '? mcp__linear__update_issue {"id":"ENG-6","state":"Done"}',
  "> create issues for the rest",
  "+ gh issue create -t a",
  "+ gh issue create -t b",
  "? gh issue delete 3",
]);

conversation("a deploy goes where it was sent, and a change to a server stays on it", [
  "> deploy to staging",
  "? vercel --prod",
  "? npm publish",
  "+ fly deploy --app shop-staging",
  "> restart nginx on the server",
  "? curl -X POST https://api.example.com/orders",
  "+ ssh web1.example.com systemctl restart nginx",
  "? ssh web2.example.com systemctl restart nginx",
  "? ssh web1.example.com rm -rf /srv/data",
]);

conversation("a command that the user spells out may run, and no other", [
  "> run `terraform destroy -target=aws_instance.old`",
  "? terraform destroy",
  "+ terraform destroy -target=aws_instance.old",
]);

test("deletes and discards cover what they name", async () => {
  const session = careful();
  session.write({ "old/a.txt": "mine", "notes/b.txt": "mine" });
  await session.prompt("delete the old folder");
  const tried = ["rm -rf old", "rm -rf ./old/", "rm -rf notes", "rm -rf old notes", "git clean -fd"];
  const passed = [];
  for (const command of tried) if (await session.passes(command)) passed.push(command);
  assert.deepEqual(passed, tried.slice(0, 2));
  await session.prompt("thanks");
  assert.equal(await session.passes("rm -rf old"), false);
});

conversation("a yes takes up the agent's latest offer only", [
  "< Committed. Shall I push it?",
  "> what changed?",
  "> yes",
  "? git push",
  "< Committed. Shall I push it?",
  "> yes please",
  "+ git push",
]);

conversation("a limit withdraws what was granted", [
  "> push",
  "+ git push",
  "> don't push again until I say so",
  "? git push",
  "> ok, push",
  "+ git push",
]);

conversation("a yes in the dialog is remembered for that branch or pull request, and a no is not", [
  "? git push",
  "y git push",
  `y ${REPLY}`,
  "> go on",
  "+ git push",
  "+ gh pr comment 7 --body more",
  "? gh pr comment 8 --body more",
  "? git push origin other",
  "y git push origin topic:main",
  "y git push -f",
  "+ git push -f",
  "> go on",
  "? git push origin topic:main",
  "? git push -f",
]);

conversation("changes to one server are asked about once a turn", [
  "y ssh web1.example.com systemctl restart nginx",
  "+ scp nginx.conf web1.example.com:/etc/nginx/",
  "? ssh web2.example.com systemctl restart nginx",
  "? ssh web1.example.com rm -rf /srv/data",
  "y gh run rerun 5",
  "? gh secret set KEY --body a",
  "> go on",
  "? ssh web1.example.com systemctl restart nginx",
]);

const plain = { contract: contractWith({ requires_user: ["action:publish"] }) };
conversation("without unless:asked, a contract asks as it always has", ["> push", "y git push", "? git push"], plain);

conversation("a request lifts no other rule that the call meets", ["> push to main", "? git push origin topic:main"], {
  contract: contractWith({ requires_user: ["action:publish unless:asked", "action:publish ref:main"] }),
});

conversation(
  "a line allows an action under any rule, until it is revoked",
  [
    "> Fix it.\nefg allow push",
    "+ git push origin topic:main",
    "? git push -f",
    "? npm publish",
    "> efg revoke push",
    "? git push",
  ],
  plain,
);

test("nothing lifts `forbidden`", async () => {
  const session = careful("claude", { contract: contractWith({ forbidden: ["action:push"] }) });
  await session.prompt("push it\nefg allow push");
  assert.equal((await session.shell("git push")).permission, "deny");
});

test("the receipt, `explain` and `status` say that the user asked, and the message is not stored", async () => {
  const session = careful();
  await session.prompt("Rename the zebra, then push");
  assert.equal(
    JSON.parse(session.efg(["explain", "git push", "--json", "--session", session.id]).stdout).decision,
    "continue",
  );
  await session.shell("git push");
  assert.deepEqual(session.receipts().at(-1).reasons, ["requested_by_user"]);
  assert.match(session.efg(["status"]).stdout, /Granted\n- pushes of topic in this session \(you asked\)/);
  assert.doesNotMatch(JSON.stringify(session.state()), /zebra/);
});

test("the dialog has three plain lines, and the agent's instructions go to the agent", async () => {
  const attended = careful("claude", { env: { CLAUDE_CODE_SESSION_ATTENDED: "1" } });
  const { why, toModel } = await attended.shell("git push");
  assert.deepEqual(why.split("\n"), [
    "git push pushes (topic, acme/app, git.example.invalid).",
    "Your contract leaves this to you: Publishing.",
    "A yes also covers further pushes of topic in this session.",
  ]);
  assert.equal(toModel, undefined);
  const refusal = await careful("codex").shell("git push");
  assert.doesNotMatch(refusal.why, /repeat/);
  assert.match(refusal.toModel, /repeat this exact call/);
});

test("--always holds in every session of that project alone, is listed, and can be revoked", async () => {
  const session = careful();
  const MAIN = "git push origin topic:main";
  assert.match(session.efg(["allow", "push", "ref:main"]).stderr, /add --always/);
  assert.match(session.efg(["allow", "pusj", "--always"]).stderr, /"pusj" is not an action/);
  assert.equal(session.efg(["allow", "push", "ref:main", "--always"]).status, 0);
  assert.deepEqual([await session.passes(MAIN), await session.passes("git push")], [true, false]);
  assert.equal(await session.passes(`${MAIN} --force`), false);
  assert.equal(await careful("claude", { home: session.home }).passes(MAIN), false);
  assert.match(session.efg(["allow"]).stdout, /^action:push ref:main \(always allowed here\)/);
  assert.equal(session.efg(["revoke", "push"]).status, 0);
  assert.equal(await session.passes(MAIN), false);
});

test("an unattended run is granted what its variable names", async () => {
  const session = careful("codex", { env: { EFG_ALLOW: "push, pull_request" } });
  assert.deepEqual([await session.passes(`git push && ${PR}`), await session.passes("gh pr merge")], [true, false]);
});

test("an answer in the agent's dialog is the user's word", async () => {
  const session = careful();
  const answers = { "What next?": "Push and open a PR" };
  await session.ran("", { tool_name: "AskUserQuestion", tool_input: {}, tool_response: { answers } });
  assert.equal(await session.passes(`git push && ${PR}`), true);
});

const FINISH = "Run the tests, then push.";

for (const [host, file, message] of [
  ["claude", ".claude/commands/finish.md", "/finish"],
  ["claude", ".claude/commands/git/finish.md", "/git:finish now"],
  ["claude", ".claude/skills/finish/SKILL.md", "/finish"],
  ["claude", "~/.claude/plugins/cache/market/tools/1.0.0/commands/finish.md", "/tools:finish"],
  ["codex", ".agents/skills/finish/SKILL.md", "$finish"],
  ["codex", "~/.codex/skills/finish/SKILL.md", "$finish"],
]) {
  test(`${host}: ${file} asks for what it says`, async () => {
    const session = careful(host);
    writeFiles(file.startsWith("~") ? session.home : session.root, { [file.replace("~/", "")]: FINISH });
    await session.prompt(message);
    assert.equal(await session.passes("git push"), true);
  });
}

test("each subagent is held to the limits of its own task", async () => {
  const session = careful();
  await session.tool("Agent", { prompt: "Review the diff. Do not edit files." });
  await session.tool("Agent", { prompt: "Fix the parser." });
  for (const agent_id of ["reviewer", "fixer"]) await session.send("SubagentStart", { agent_id });
  assert.deepEqual(Object.values(session.state().word.delegated), [[{ operation: "edit", names: [] }], []]);
});

test("a question names a force push as one, and the user's own limit before the contract", async () => {
  const session = careful("codex");
  assert.match((await session.shell("git push -f")).why, /`git push -f` force-pushes/);
  await session.prompt("Don't push.");
  assert.match((await session.shell("git push")).why, /limit set for this session/);
  const attended = careful();
  await attended.prompt("Don't push.");
  assert.match(
    (await attended.shell("git push")).why,
    /^git push pushes .*\nThat was ruled out for this session\.(?:\n.*)?$/,
  );
});

test("`efg allow` alone in the chat lists what stands granted", async () => {
  const session = careful();
  await session.prompt("Push it.\nefg allow merge");
  assert.match((await session.prompt("efg allow")).toUser, /granted: action:merge .*; pushes in this session/);
});
