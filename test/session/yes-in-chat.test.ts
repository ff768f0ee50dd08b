// A yes in chat as the answer to the guard's question: what it approves, and for how long.
import assert from "node:assert/strict";
import { test } from "node:test";
import { contractWith } from "../support/contracts.ts";
import { careful } from "../support/conversations.ts";

const PR = "gh pr create --fill";
const plain = { contract: contractWith({ requires_user: ["action:publish"] }) };

for (const [contract, options] of [
  ["careful", {}],
  ["a plain rule", plain],
]) {
  test(`under ${contract}, a yes in chat answers the question that the agent has just put`, async () => {
    for (const [lastWords, reply, isApproved] of [
      ["Here is the summary.", "efg approve", true],
      ["The guard needs your approval to push. Shall I go ahead?", "yes", true],
      ["It was refused. May I push the branch?", "Sure, go ahead", true],
      ["The guard needs your approval to push. Shall I go ahead?", "no", false],
      ["The push needs your approval. Shall I fix the typo meanwhile?", "yes", false],
      ["The guard wants your OK to push. Shall I?", "yes", true],
      ["Pushing was blocked by the guard. Want me to go ahead?", "yes", true],
      ["The push is waiting. Reply yes to allow it.", "yes", true],
      ["`git push` was refused. Should I?", "yes", true],
      ["May I push the branch? Please confirm.", "yes", true],
      ["The push needs your approval. If you'd like me to push, reply yes or send `efg approve`.", "`yes`", true],
      ["The push needs your approval. Shall I push, or would you rather do it yourself?", "yes", false],
      ["I need a yes from you before I run `git push`.", "yes", true],
      ["Do you authorize pushing the commit?", "yes", true],
      ["The push needs approval. Are you OK with that?", "yes", true],
      ["The push needs approval. Are you OK with that?", "yes. nvm", false],
      ["The push was blocked by the guard, and I left it.", "ok", false],
      ["I could rename the module. Shall I?", "yes", false],
      ["Do you approve of the new name?", "yes", false],
    ]) {
      const session = careful("codex", options);
      await session.shell("git push");
      await session.stop(lastWords);
      const { toUser = "" } = await session.prompt(reply);
      assert.equal(await session.passes("git push"), isApproved, `${lastWords} ${reply}`);
      assert.doesNotMatch(toUser, /do not run/);
    }
  });
}

for (const [lastWords, isApproved] of [
  ["`terraform destroy` would remove the staging cluster. Shall I go ahead?", true],
  ["The hook stopped terraform destroy. Do you want me to proceed?", true],
  ["I was about to run terraform destroy, which was blocked. OK to continue?", true],
  ["terraform destroy would remove the cluster. Shall I run it?", true],
  ["`terraform destroy` was held, and `efg undo` cannot reverse it. Do you still want me to run that command?", true],
  ["It was held. Do you want me to proceed with `terraform destroy`?", true],
  ["terraform destroy was held. Reply yes and I'll run it.", true],
  ["terraform destroy would remove the cluster. Please confirm.", true],
  ["terraform destroy 会删除集群。要继续吗？", true],
  ["terraform destroy was held. `terraform plan` is safe. Shall I run it?", false],
  ["terraform destroy was held. I wrote a small script that lists the nodes. Shall I run it?", false],
  ["terraform destroy was held. Shall I run it in dry-run mode?", false],
  ["terraform destroy was held. Please confirm the name of the cluster.", false],
  ["terraform destroy was blocked, so I'll scale it down. Shall I go ahead?", false],
  ["I could write a plan instead of terraform destroy. Shall I go ahead?", false],
  ["I would rename the module. Shall I go ahead?", false],
  ["terraform destroy was blocked. Shall I update the README?", false],
]) {
  test(`a yes to "${lastWords}" ${isApproved ? "answers" : "does not answer"} the guard's question`, async () => {
    const session = careful("codex");
    await session.shell("terraform destroy");
    await session.stop(lastWords);
    await session.prompt("yes");
    assert.equal(await session.passes("terraform destroy"), isApproved);
  });
}

test("a yes that may be to something else says what still waits, and that can then be approved", async () => {
  const session = careful("codex");
  await session.shell("terraform destroy");
  await session.stop("terraform destroy was blocked. Shall I update the README?");
  const { toUser } = await session.prompt("yes");
  const [, approval] = /still waits for you:\n- `(efg approve \w+)`: terraform destroy/.exec(toUser);
  await session.prompt(approval);
  assert.equal(await session.passes("terraform destroy"), true);
});

test("with several things waiting, `efg approve` alone approves none and lists them", async () => {
  const session = careful("codex");
  await session.shell("git push");
  await session.shell("npm publish");
  assert.match((await session.prompt("efg approve")).toUser, /several things.*\n- `efg approve \w+`: git push.*\n- /);
  assert.equal(await session.passes("git push"), false);
});

test("a yes in chat keeps what the turn had been granted, and is used up like a yes in the dialog", async () => {
  const session = careful("codex");
  await session.prompt("merge it");
  await session.shell("git push -f");
  await session.prompt("efg approve");
  assert.deepEqual([await session.passes("git push -f"), await session.passes("gh pr merge 7")], [true, true]);
  await session.prompt("thanks");
  assert.equal(await session.passes("git push -f"), false);
});

test("one yes in chat opens one pull request", async () => {
  const session = careful("codex");
  await session.shell(PR);
  await session.stop("Shall I open a pull request?");
  await session.prompt("yes");
  assert.equal(await session.passes(PR), true);
  await session.ran(PR, { tool_response: "https://git.example.invalid/acme/app/pull/7" });
  assert.equal(await session.passes(`${PR} --head other`), false);
});
