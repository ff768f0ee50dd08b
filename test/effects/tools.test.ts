// Calls that are no shell commands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isFinerTag, tagsOf } from "../../src/effects/effect.ts";
import { claudeToolCall } from "../../src/hosts/claude/tools.ts";
import { describeEffect, memoryFacts, PROJECT, stepsOfCall } from "../support/effects.ts";

const named = (tool, input = {}) => ({ kind: "named", tool: `mcp__${tool}`, input });
const patch = (...lines) => ({ kind: "patch", patch: ["*** Begin Patch", ...lines, "*** End Patch"].join("\r\n") });

for (const [call, ...expected] of [
  [{ kind: "file", action: "write", path: "src/../a" }, "write a"],
  [{ kind: "file", action: "read", path: "~/a" }, "read /home/user/a"],
  [{ kind: "fetch", url: "https://example.com/a" }, "network example.com"],
  [{ kind: "fetch", url: "http://localhost:3000" }, "read"],
  [{ kind: "fetch" }, "network"],
  [{ kind: "bookkeeping" }, "read"],
  [patch("*** Delete File: a", "*** Add File: b", "+*** Delete File: c"), "write a", "delete a", "write b"],
  [patch("*** Update File: a", "*** Move to: b", " *** Delete File: c"), "write a", "write b"],

  [named("github__get_release", { owner: "a", repo: "b" }), "network github.com a/b"],
  [named("tracker__release_list"), "read"],
  [named("tracker__searchDeletedIssues"), "read"],
  [named("slack__slack_post_message"), "network slack", "external_side_effect slack"],
  [named("queue__get_and_delete"), "network queue", "delete queue", "external_side_effect queue"],
  [named("filesystem__write_file", { path: "a", content: "rm -r /" }), "write a"],
  [named("filesystem__move_file", { source: "a", destination: "b" }), "write a", "write b"],
  [named("filesystem__read_file", { path: "a" }), "read a"],
  [named("terminal__run_command", { command: "rm a" }), "write a", "delete a"],
  [named("web__request", { url: "https://example.com", method: "GET" }), "network example.com web"],
  [named("playwright__browser_close"), "unknown"],
  [named("db__query", { sql: "DROP TABLE a" }), "network db", "external_side_effect db", "delete db", "destructive db"],
  [named("context7__query-docs", { query: "drop table in a migration" }), "read"],
  [named("wiki__query", { query: "Delete my account" }), "read"],
  [named("db__query", { query: "delete from a where id = 1" }), "network db", "external_side_effect db", "delete db"],
  [named("db__execute_sql", { query: "vacuum" }), "network db", "external_side_effect db"],
  [named("db__delete-many"), "network db", "delete db", "destructive db", "external_side_effect db"],
  [named("host__deploy_status"), "read"],
  [named("forge__commit_history"), "read"],
  [named("forge__create_release"), "network forge", "publish forge", "external_side_effect forge", "deploy forge"],
  [named("aws__call_aws", { cli_command: "aws s3 ls" }), "network amazonaws.com"],
  [named("x__frobnicate", null), "unknown"],
]) {
  test(JSON.stringify(call), () => {
    const steps = stepsOfCall({ tool: "Tool", cwd: PROJECT, ...call }, memoryFacts());
    assert.deepEqual(
      steps.flatMap((step) => step.effects.map(describeEffect)),
      expected,
    );
  });
}

const APP = { owner: "a", repo: "b" };

for (const [call, ...expected] of [
  [named("github__create_pull_request", { ...APP, head: "fix" }), "pull_request github.com a/b #fix new pull_request"],
  [named("github__merge_pull_request", { ...APP, pullNumber: 7 }), "merge github.com a/b pull_request 7"],
  [named("github__add_issue_comment", { ...APP, issue_number: 7 }), "comment github.com a/b thread 7"],
  [named("github__issue_write", { ...APP, method: "create" }), "comment github.com a/b new issue"],
  [named("github__pull_request_read", { ...APP, method: "get_comments" })],
  [named("gitlab__create_merge_request"), "pull_request gitlab new pull_request"],
  [named("linear__update_issue", { id: "ENG-5" }), "comment linear issue ENG-5"],
  [named("slack__post_message")],
  [named("gitlab__accept_merge_request", { merge_request_iid: 7 }), "merge gitlab pull_request 7"],
  [
    named("github__update_ref", { ...APP, branch_name: "c", force: true }),
    ...["commit", "push", "force_push"].map((tag) => `${tag} github.com a/b #c`),
  ],
  [
    named("codex_apps__github_update_file", { repository_full_name: "a/b", path: "a", branch: "c" }),
    "commit github.com a/b #c",
    "push github.com a/b #c",
  ],
]) {
  test(`finer tags of ${JSON.stringify(call)}`, () => {
    const [step] = stepsOfCall({ cwd: PROJECT, ...call }, memoryFacts());
    assert.deepEqual(step.effects.filter(({ tag }) => isFinerTag(tag)).map(describeEffect), expected);
  });
}

for (const [tool, input, ...expected] of [
  ["mcp__ctx__execute", { language: "shell", code: "rm a" }, "write", "delete"],
  ["mcp__ctx__execute", { language: "python", code: "import os; os.remove('a')" }, "write", "delete"],
  ["mcp__ctx__execute", { language: "cobol", code: "rm a" }, "unknown"],
  ["mcp__ctx__batch_execute", { commands: ["ls", { label: "a", command: "rm a" }] }, "read", "write", "delete"],
  ["mcp__shell__run", { command: ["rm", "a b"] }, "write", "delete"],
  ["mcp__ctx__batch", { commands: ["rm a"] }, "write", "delete"],
  ["mcp__shell__run", { command: "rm", args: ["a"] }, "write", "delete"],
  ["mcp__ccd_session__mark_chapter", { title: "a" }, "read"],
  ["Agent", { isolation: "worktree" }, "read"],
  ["Agent", { isolation: "remote" }, "network", "external_side_effect"],
  ["Artifact", { file_path: "a.html" }, "network", "publish", "external_side_effect"],
  ["Artifact", { action: "list_assets" }, "network"],
  ["RemoteTrigger", { action: "run" }, "network", "external_side_effect"],
  ["Monitor", { ws: { url: "wss://example.com" } }, "network"],
  ["ExitWorktree", { action: "remove" }, "write"],
  ["ExitWorktree", { action: "remove", discard_changes: true }, "read", "write", "delete", "destructive"],
]) {
  test(`${tool} ${JSON.stringify(input)}`, () => {
    assert.deepEqual(tagsOf(stepsOfCall(claudeToolCall(tool, input, PROJECT))), expected);
  });
}
