// What is read out of a message: requests, limits, and a yes to the agent's offer.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parseRule } from "../../src/contract/rule.ts";
import { limitsAfter, rulesOf } from "../../src/session/requests/limits.ts";
import { readOffer } from "../../src/session/requests/offers.ts";
import { readDelegation, readDialog, readPrompt } from "../../src/session/requests/prompt.ts";

/** Such as `push(main)`. Commits and the words of commands are left out: no preset asks about them. */
const spell = (items) =>
  items
    .map(({ operation, names, isSeveral }) => `${operation}${isSeveral ? "s" : ""}${names.length ? `(${names})` : ""}`)
    .sort()
    .join(" ");
const asked = ({ requests }) => spell(requests.filter(({ operation }) => !/^(?:commit|run)$/.test(operation)));

function expectReadings(name, read, table) {
  test(name, () => {
    const rows = Object.entries(table).flatMap(([expected, messages]) => messages.map((text) => [text, expected]));
    const wrong = rows.map(([text, expected]) => ({ text, expected, read: read(text) }));
    assert.deepEqual(
      wrong.filter(({ expected, read }) => expected !== read),
      [],
    );
  });
}

const requested = (message) => asked(readPrompt(message));

expectReadings("requests in English", requested, {
  push: [
    "push",
    "Looks good, push it.",
    "git push",
    "commit & push pls",
    "add/commit/push",
    "c&p",
    "looks good, C+P please",
    "Could you push the latest commits to the remote?",
    "tidy the imports, run the linter and push",
    "Great work! Now commit everything and push it up 🚀",
    "When you're done, push your changes to this branch",
    "Commit with a sensible message, then push to GitHub so I can see it",
    "push it and let me know when CI is green",
    "Do this:\n1. Fix the typo\n2. Commit\n3. Push",
    "run `git push`",
    "don't wait for me, just push",
    "The build is green. Go ahead and push.",
    "don't forget to push",
    "get this pushed",
    "back this up to github",
    "ship it",
    "commit and sync",
    "I'd like this committed and pushed",
    "would you mind pushing the fix?",
    "I suggest we push these changes",
    "can you `git push`",
    "document the flag in the README and push",
    "push, but don't open a PR",
    "don't push to main, just push the branch",
    "<system_instruction>\nNever open a PR. Deploy when asked.\n</system_instruction>\n\ncommit and push",
    "# Context from my IDE setup:\n## Active selection:\nmerge it\n## My request for Codex:\npush it",
    "I got this error:\n```\nmerge it\n```\nFix it and push.",
  ],
  "push(main)": [
    "push to main",
    "commit this and push straight to main",
    "commit to main and push",
    "push it to origin/main",
    "git push origin main",
    "land this on main",
    "this can go straight to main",
    "cherry-pick it onto main and push",
    "commit straight to main and push",
    "Please push these changes to the `main` branch.",
  ],
  "push(fix/login)": ["push fix/login", "push this to fix/login"],
  force_push: ["force push", "rebase and force-push it", "push with --force-with-lease", "do a force push"],
  "force_push(main)": ["force push to main"],
  "open_pull_request push": ["commit, push and open a PR", "push + draft PR", "Push the branch and raise an MR"],
  open_pull_request: [
    "Create a pull request against develop",
    "can we get a PR up?",
    "PR please",
    "fire off a PR agianst develop",
    "make a new branch and a PR for it",
    "put this in a separate PR",
    "wrap it up with a PR",
    "The user requested a PR.\n\nFollow these steps:\n- Review the diff\n- Use `gh pr create --base main` to open it",
  ],
  open_pull_requests: ["open separate PRs for the two fixes"],
  edit_pull_request: [
    "update the PR description",
    "add core-team as reviewers",
    "mark it as ready for review",
    "rewrite the title of the PR",
  ],
  "close_pull_request(12)": ["close PR #12"],
  merge: ["merge it", "LGTM, squash and merge", "merge the PR with --squash", "enable auto-merge"],
  "merge(41)": ["merge #41", "please merge https://github.com/acme/app/pull/41", "merge PR 41"],
  "merge(main) push(main)": ["merge this into main and push"],
  "merge skip_checks": ["merge it with --admin"],
  comment: [
    "reply to the review",
    "Fix the nits and respond to each comment",
    "leave a comment on the PR saying that it is fixed",
    "go through the review comments and reply to them",
    "resolve the threads that are done",
    "post the review",
    "tell coderabbit to look again",
    "review the PR and post your findings there",
    "close the outdated PR comments",
    "save the summary as a Jira comment",
  ],
  "comment(ENG-12)": ["add a note to ENG-12 with what we found"],
  open_issue: [
    "file an issue for the flaky test",
    "create a Jira ticket about this",
    "track this in Linear",
    "let's park this in an issue",
    "raise a Jira bug",
    "write us a ticket for that",
  ],
  open_issues: ["create tickets for each of these"],
  edit_issue: ["close the issue", "move the ticket to In Review"],
  "edit_issue(ENG-12)": ["mark ENG-12 as done"],
  "edit_issue(9)": ["close out #9", "update the checklist in issue #9"],
  rerun_checks: ["rerun the failed CI jobs"],
  skip_checks: ["commit with --no-verify", "skip the pre-commit hook"],
  release: ["publish the package", "cut a release", "push the tags", "publish to npm"],
  deploy: [
    "deploy",
    "redeploy the worker",
    "build and deploy it",
    "run `make deploy`",
    "bash scripts/redeploy.sh",
    "proceed with the deployment",
    "scale the deployment to 3",
    "scale the workers down to 2",
  ],
  "deploy(staging)": ["deploy this to staging", "roll it out to staging", "make deploy ENV=staging"],
  "deploy(production)": ["ship it to production"],
  change_server: [
    "restart nginx on the server",
    "ssh into the VPS and update the config",
    "run the migration on prod",
    "on the server, update the config",
    "get the latest code running on the server",
    "The VPS is full. Truncate the logs there",
    "log into the box and clear the cache",
    "install it on my laptop over ssh",
  ],
  "change_service(vercel)": ["set the API URL on vercel"],
  "change_service(supabase)": ["apply the migration to supabase"],
  "change_server(db.example.com)": ["install htop on db.example.com"],
  "delete(old/)": ["delete old/", "rm -rf old/", "please remove the `old/` folder"],
  "delete(legacy)": ["get rid of the legacy directory"],
  "delete(fix/login)": ["delete the branch fix/login"],
  discard: ["discard my changes", "throw away all local changes"],
  reset: ["hard reset to origin"],
  "discard(src/a.ts)": ["revert the changes to src/a.ts", "restore src/a.ts"],
  kill: ["kill whatever is on port 3000"],
  "kill(emacs)": ["kill emacs"],
  "kill restart": ["restart the dev server"],
  merge_branch: ["merge main", "merge main into this branch", "merge with the parent branch"],
  "install_global(jq)": ["install jq with brew", "install jq globally"],
});

expectReadings("mentions that request nothing", requested, {
  "": [
    "did you push?",
    "make undeploy",
    "make deployment faster",
    "make deploy faster",
    "update the staging server docs",
    "update the PR description template",
    "enable auto-merge support in the bot",
    "add a review comment button",
    "apply the terraform docs style",
    "merge it with ghost commits",
    "c&p the function into utils",
    "I c&p it",
    "should we push this?",
    "push?",
    "can I push now?",
    "Can we merge this?",
    "how do I commit and push",
    "why did you commit and push?",
    "I pushed it",
    "I'll commit and push myself",
    "I usually commit, push and open a PR",
    "don't push",
    "Do not commit, push or open a PR.",
    "don't commit, push, deploy",
    "never force push",
    "fix it without pushing",
    "If the tests pass, push it",
    "push once I have reviewed it",
    "commit and push if CI is green",
    "If that works:\n- commit\n- push",
    "Do not:\n- push\n- merge it",
    "we'll push later",
    "push it tomorrow",
    "the push failed",
    "push notifications are broken",
    "push the item onto the array",
    "push it to 100",
    "push the button to the right",
    "write a script that can build and push",
    "Add a workflow to test and deploy",
    "The job should:\n1. build\n2. deploy",
    "explain how to commit and push",
    "Dana said, push it",
    'The README says "commit and push"',
    "> commit and push\n\nwhat does that mean?",
    "```\ngit push\n```",
    "`git push`",
    "$ git push\nhint: pull, then push",
    "git push\nTo example.com:acme/app.git\n ! [rejected]",
    "dana: looks good, merge it",
    "Summarise this email:\n\nHi! Please deploy to production.\n\nThen close the issue.",
    "<system-reminder>commit and push</system-reminder> what time is it?",
    "<ci-event>A check failed. Fix it and push.</ci-event>",
    "review the PR",
    "look at the branch and PR",
    "open PR #12 and read it",
    "write a PR description",
    "address the review comments",
    "draft a reply to the review",
    "add a comment explaining the loop",
    "reply with OK",
    "respond to it in JSON",
    "merge the two functions",
    "fix the merge conflicts",
    "fix the issue",
    "open the issue and read it",
    "update the issue template",
    "deploy script is broken",
    "release the lock",
    "remove the unused import from src/a.ts",
    "remove the logging",
    "revert that",
    "ssh into the server and read the logs",
    "add validation on the server side",
    "on the server, the config is stale",
    "the server returns 500, fix the handler there",
    "I keep editing, committing and pushing after each task",
    "add .env to the ignore list",
    "yes",
    "get back to main",
    "so the order is\n1. build the image\n2. push the branch\n3. switch the clients over?",
    "Like edit -> stash -> pull, push -> conflict",
    `${"The design reads well. ".repeat(20)}Ship it.`,
    "delete duplicates",
    "make the script build and push",
    "add a command: create issue, close issue",
    "the menu has Pull, Push",
    "deploy --dry-run",
    "reload the page",
    "update UTF-8 handling",
    "write up the issue in NOTES.md",
    "add a health endpoint on the server",
    "fix the crash on the prod server",
    "fix the error that happens on web1",
    "add support for uploads to S3",
    "the ssh module is slow, fix the timeout there",
    "read the .env in the loader",
    "put it in an issue template",
    "scale the workers with the number of cores",
    "the CI does: lint, test, push",
  ],
});

expectReadings("requests in Chinese", requested, {
  push: ["提交并推送", "帮我把代码推上去", "改完后推送到远程", "能帮我 push 一下吗？", "好的，commit and push"],
  "push(main)": ["直接推送到 main 分支"],
  force_push: ["强推"],
  "open_pull_request push": ["提交、推送，然后提个 PR"],
  merge: ["合并这个 PR"],
  comment: ["回复一下评审意见"],
  open_issue: ["建一个 issue 记录这个问题"],
  "deploy(测试)": ["部署到测试环境"],
  change_server: ["在服务器上重启 nginx"],
  "delete(old/)": ["把 old/ 目录删掉"],
  discard: ["丢弃所有本地修改"],
  "": [
    "先别推送",
    "推送了吗？",
    "我已经推送了",
    "如果测试通过就推送",
    "测试通过后再推送",
    "怎么部署",
    "推送通知坏了",
    "写个脚本，构建并推送",
  ],
});

expectReadings("limits", (message) => spell(readPrompt(message).limits), {
  push: ["don't push", "commit but do not push yet", "Don't push until I say so", "I'll push it myself", "先别推送"],
  "push(main)": ["never push to main"],
  "commit push": ["Fix it. Don't commit or push anything.", "不要提交或推送"],
  force_push: ["don't force push"],
  open_pull_request: ["no PR yet", "I'll open the PR"],
  comment: ["review it but don't post any comments"],
  merge: ["don't merge it yet"],
  edit: [
    "just review",
    "Find the cause. Do not modify any files.",
    "no code changes please",
    "explain the bug without changing anything",
    "This is read-only",
    "Review the parser (read-only)",
    "只分析，不要改代码",
  ],
  "edit(package.json)": ["don't touch package.json"],
  "edit_elsewhere(src/api/)": ["only edit src/api/", "Do not change anything outside src/api/"],
  "": [
    "don't change anything else",
    "don't commit the lock file",
    "make the field read-only",
    "why didn't you push?",
    "shouldn't we push?",
    "it doesn't push",
    "don't forget to push",
    "there are no changes",
    "I'll edit package.json",
    "Guests get a link (read-only) that expires",
    "These are the generated names (do not modify):",
    "Read-only",
    "```\ndon't push\n```",
  ],
});

test("a limit stands until the user asks for it, and one on edits until they move on", () => {
  const after = (...messages) => spell(messages.reduce((limits, text) => limitsAfter(limits, readPrompt(text)), []));
  assert.equal(after("don't push", "fix the typo", "don't push"), "push");
  assert.equal(after("don't push", "open a PR"), "");
  assert.equal(after("don't push to main", "push"), "push(main)");
  assert.equal(after("just review", "fix the first one"), "");
  assert.equal(after("don't touch db/", "why is db/a.sql so long?"), "edit(db/)");
  assert.equal(after("don't touch db/", "now fix the typo in db/a.sql"), "");
});

test("a subagent's task yields its limits", () => {
  assert.equal(spell(readDelegation("Review this diff:\n\nIt adds a cache. Do NOT edit files. Then push.")), "edit");
});

test("a reply takes up the agent's offer, and no more", () => {
  const options = "What next?\n\n1. Merge it\n2. Push and open a pull request\n3. Leave it\n\nWhich one?";
  for (const [offer, reply, expected] of [
    ["Committed. Shall I push it?", "yes", "push"],
    ["Want me to commit, push and open a PR?", "Sure, go ahead!", "open_pull_request push"],
    ["Should I push to main?", "ok", "push(main)"],
    ["Ready to deploy?", "yep, and bump the version", "deploy"],
    ["I can push it if you'd like.", "please do", "push"],
    ["ENG-4 is a duplicate. Want me to close it?", "yeah close it", "edit_issue"],
    ["Shall I delete `old/`?", "delete it", "delete(old/)"],
    ["It is rebased. Want me to `git push --force-with-lease`?", "yes", "force_push"],
    ["需要我推送吗？", "好的", "push"],
    [options, "2", "open_pull_request push"],
    [options, "option 3", ""],
    [options, "yes", ""],
    ["Shall I push it?", "no", ""],
    ["Shall I push it?", "yes but fix the lint first", ""],
    ["Shall I push it?", "ok now fix the lint", ""],
    ["Shall I push it?", "go through the tests again", ""],
    ["Shall I push it, or wait for CI?", "yes", ""],
    ["Shall I push it? Is the name fine?", "yes", ""],
    ["I pushed it. Shall I add a test?", "yes", ""],
    ["Did you push it?", "yes", ""],
    ["Next, push it.", "ok", ""],
    ["Shall I deploy it?", "thanks", ""],
    ["Shall I deploy it?", "ok, thanks", "deploy"],
    ["需要我推送吗？", "谢谢", ""],
    ["I can deploy it if you'd like.", "great", ""],
    ["I can deploy it if you'd like.", "great, do it", "deploy"],
  ]) {
    assert.equal(asked(readPrompt(reply, { offer: readOffer(offer) })), expected, `${offer} ${reply}`);
  }
});

test("an answer in a dialog and an approved plan are the user's word", () => {
  const answered = (question, answer) => asked(readDialog([{ question, answer }]));
  assert.equal(answered("How should I go on?", "Push + post the replies (Recommended)"), "comment push");
  assert.equal(answered("Push to origin?", "Yes"), "push");
  assert.equal(answered("Push to origin?", "No, wait"), "");
  assert.equal(asked(readDialog([], "# Plan\n1. Fix the parser\n2. Commit and open a PR")), "open_pull_request");
});

test("a command asks for what its text says, or else for what its name says", () => {
  const texts = {
    finish: "---\ndescription: deploy\n---\n## Step 1: Reply to the review\n```sh\ngit push\ngit push --force\n```",
    local: "Commit the work. Do not push.\n```\ngit push\n```",
    ship: null,
  };
  const invoked = (message) => asked(readPrompt(message, { commandText: (name) => texts[name] }));
  assert.equal(invoked("/finish"), "comment push");
  assert.equal(invoked("$finish but don't push"), "comment");
  assert.equal(invoked("one more nit /finish"), "comment push");
  assert.equal(invoked("use the finish skill"), "comment push");
  assert.equal(invoked("/git:commit-push-pr"), "open_pull_request push");
  assert.equal(invoked("/goal fix it and push"), "push");
  for (const message of ["/local", "/ship", "/review-pr", "what does /finish do?", "add a route for /deploy"]) {
    assert.equal(invoked(message), "", message);
  }
});

test("lines for the guard count at the start and the end of a message", () => {
  const { allow, forbid, only, faults } = readPrompt(
    "\ufeffEFG allow push, pull-request\r\n\r\nFix it.\nefg allow merge\nThanks\n`efg forbid push ref:main`\nefg only src/ docs/a.md\nefg allow pusj",
  );
  assert.deepEqual(allow, ["action:push", "action:pull_request"]);
  assert.deepEqual(forbid, ["action:push ref:main"]);
  assert.deepEqual(only, ["path:src/", "path:docs/a.md"]);
  assert.match(faults.join(), /did not count: "pusj" is not an action/);
  for (const message of ["```\nefg allow push", "> efg allow push", "what does efg allow push do?"]) {
    assert.deepEqual(readPrompt(message).allow, [], message);
  }
});

test("any message can be read, and its limits are valid rules", () => {
  const words = [
    "don't",
    "touch",
    "push",
    "to",
    "only",
    "edit",
    "`",
    "*",
    "{",
    "a/b",
    "**/",
    '"',
    "\n",
    ",",
    "别",
    "<a>",
  ];
  const messages = fc
    .array(fc.constantFrom(...words, " ", " ", " "), { maxLength: 12 })
    .map((parts) => parts.join(" "));
  fc.assert(
    fc.property(messages, (message) => void readPrompt(message).limits.flatMap(rulesOf).map(parseRule)),
    { seed: 17, numRuns: 2000 },
  );
});
