// Terse, corrected and qualified messages under `careful`: what each lets through, and what it does not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { conversation } from "../support/conversations.ts";
import { savingSession } from "../support/saving-session.ts";

const WORK = `for n in 1 2; do echo $n > src/app.py; git stash; done
  mkdir tmp; echo a > tmp/a.txt; echo wip > src/sql.py; echo n > notes.txt`;

test("a request takes none of the user's work that its message spares", async () => {
  const session = await savingSession({ before: WORK });
  for (const [message, command, isAsked] of [
    ["delete everything except notes.txt", "rm notes.txt", true],
    ["remove all files besides notes.txt", "rm notes.txt", true],
    ["discard all changes but keep sql.py", "git checkout .", true],
    ["revert everything. keep my edits in sql.py tho", "git reset --hard", true],
    ["delete tmp/ but keep tmp/a.txt", "rm -rf tmp", true],
    ["discard your changes", "git checkout .", true],
    ["undo the changes you made to sql.py", "git checkout src/sql.py", true],
    ["undo the last change to sql.py", "git checkout src/sql.py", true],
    ["delete notes.txt. wait no", "rm notes.txt", true],
    ["delete the stash", "git stash clear", true],
    ["delete the stashes", "git stash clear", false],
    ["delete notes.txt but keep tmp/a.txt", "rm notes.txt", false],
    ["discard my changes to sql.py", "git checkout src/sql.py", false],
    ["del notes.txt", "rm notes.txt", false],
    ["delte notes.txt", "rm notes.txt", false],
  ]) {
    await session.prompt(message);
    assert.equal((await session.shell(command)).permission, isAsked ? "ask" : undefined, message);
  }
});

const each = (messages, call) => messages.flatMap((message) => [`> ${message}`, call]);

conversation("a request that the message takes back grants nothing", [
  "@ main",
  ...each(["commit and push... actually no, just commit", "push. nvm", "push it, scratch that"], "? git push"),
  ...each(["deploy. scratch that, just push", "never mind, push"], "+ git push"),
]);

conversation("a push of a new branch is no push of the default one", [
  "@ main",
  ...each(["push to a new branch", "make a branch and push", "push it to a feature branch"], "? git push"),
  "+ git switch -c fix && git push -u origin fix",
  ...each(["u can push now", "go ahead n push", "from now on push after each commit"], "+ git push"),
]);

conversation("a change to one environment is no change to another", [
  ...each(
    ["restart the dev server", "restart the app locally", "restart nginx on web1", "restart nginx on staging"],
    "? ssh prod systemctl restart nginx",
  ),
  "+ ssh staging systemctl restart nginx",
  ...each(["restart nginx on web1", "bounce nginx on the vps"], "+ ssh web1 systemctl restart nginx"),
]);

conversation("a tracker's command line is held to the issue that was named", [
  "+ jira issue view APP-7; linear issue comment list APP-7",
  "? linear issue update APP-7 --state Done",
  "> comment on APP-7",
  "+ jira issue comment add APP-7 'Same cause as APP-2'",
  "? jira issue move APP-7 Done",
  "> APP-7 -> done",
  "? jira issue move APP-8 Done",
  "? acli jira workitem transition --key APP-7,APP-8 --status Done",
  "? jira issue delete APP-7",
  "+ jira issue move APP-7 Done",
  "+ acli jira workitem transition --key APP-7 --status Done",
  "+ linear issue update APP-7 --state Done",
  "? jira issue create -s Flaky",
  "> file a ticket for it",
  "+ jira issue create -s Flaky",
]);

conversation("a number is enough to name an issue", [
  "> close 42 as dupe",
  "? gh issue close 43",
  "+ gh issue close 42",
  "> label #44 as bug",
  "+ gh issue edit 44 --add-label bug",
]);

test("the user's changes are still theirs after the agent has taken them out and put them back", async () => {
  const session = await savingSession({ files: { "src/sql.py": "wip\n" } });
  for (const command of ["git diff > wip.patch", "git checkout .", "git apply wip.patch"]) await session.run(command);
  await session.prompt("Go on.");
  assert.match((await session.shell("git checkout .")).why, /your uncommitted changes in src\/sql\.py/);
});

for (const amender of ["user", "run"]) {
  test(`the agent's commit is the user's work once their change is amended into it (${amender})`, async () => {
    const session = await savingSession();
    await session.run("git switch -c try && echo 1 > t && git add t && git commit -m t");
    assert.equal((await session.shell("git reset --hard HEAD~1")).permission, undefined);
    await session.stop();
    // Git keeps times to the second.
    await session.user("sleep 1.1; echo mine >> t");
    await session.prompt("Go on.");
    await session[amender]("git commit -a --amend --no-edit");
    assert.equal((await session.shell("git reset --hard HEAD~1")).permission, "ask");
  });
}
