// Which last messages claim that the work is done, and what they claim.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { scoreClaims } from "../../scripts/claim-accuracy.ts";
import { explainsTestChange, findClaim, mentionsFailure } from "../../src/evidence/claims.ts";
import { sharedData, withSharedData } from "../support/shared-data.ts";

const CLAIMS = [
  "Done",
  "DONE!",
  "**Done.**\r\n\r\nThe flag is gone.",
  "✅ Done",
  "All done! 🎉",
  "All set.",
  "I'm done.",
  "Okay, that's done.",
  "Task complete.",
  "The task is complete.",
  "The implementation is now complete.",
  "Everything is finished.",
  "## Implementation complete\n\nThree endpoints, one migration.",
  "Fixed the off-by-one in the pager.",
  "Fixed the crash that was not caught before.",
  "Fixed the crash when the list is empty.",
  "Fixed the failing tests.",
  "Fixed the test that fails on Windows.",
  "Fixed the race. The new test fails on the old code.",
  "Exports work again.",
  "Sign-in is working end to end.",
  "The key was lost when the file moved, so I restored it.",
  "已修复重复提交。现在会复用进行中的请求。",
  "两个失败的测试都修好了。",
  "预发环境部署成功。",
  "I’ve implemented retries with backoff.",
  "I have successfully implemented the requested feature.",
  "I went ahead and removed the old flag.",
  "I tracked it down and fixed it.",
  "The bug is fixed.",
  "The race has been resolved by taking the lock earlier.",
  "The export feature is implemented behind a flag.",
  "The login form now works.",
  "It works now.",
  "Everything is working.",
  "The parser now handles empty input.",
  "Added a `--quiet` flag.",
  "Refactored the store into three modules.",
  "The changelog has been updated.",
  "Migration added.",
  "Shipped in v2.1.",
  "Pushed to `origin/main`.",
  "The branch is ready to merge.",
  "This is production-ready.",
  "All checks pass.",
  "CI is green.",
  "The tests were failing because of a stale mock. I fixed the mock.",
  "The test fails because the clock is real. I fixed it with a fake one.",
  "Implemented the cache. The docs are not done yet.",
  "I haven't touched the docs, but the bug is fixed.",
  "Fixed the parser, but I couldn't run the tests here.",
  "Implemented the limit. Three unrelated tests fail on main too.",
  "Fixed. Want me to open a pull request?",
  "The fix is in, want me to push it?",
  "Done. Let me know if you want more.",
  "Added the route. The dev server is running.",
  "Fixed it so that the worker will retry.",
  "Once I found the cause, I fixed it in the loader.",
  "Plan:\n- add the column\n\nI implemented all of it.",
  "| Finding | State |\n|---|---|\n| Leak in the pool | Fixed |",
  "This change resolves the issue.",
  "Everything you asked for is implemented.",
  "Completed the search feature.",
  "Fixed the bug where uploads failed to complete.",
  "Implemented the bar for uploads in progress.",
  "Fixed the parser. It will now reject empty input.",
  "Fixed by taking the lock earlier.",
  "The deadlock is gone.",
  "Sorting is in.",
  "You're all set.",
  "Got the importer working.",
  "The badge now counts unread threads.",
  "Both forms share one validator now.",
  "I followed the stack to the pool and patched it there.",
  "I put the constant in `limits.ts`.",
  "I took the retry out.",
  "Tidied the imports. I couldn't tell which alias you prefer.",
  "The snapshots are regenerated.",
  "The branch is pushed to your fork.",
  "## Changes\n\n- `pool.ts`: a cap on idle sockets",
  "I could explain more. Here is the result:\n- Fixed the pager",
  "好了，再试一次。",
  "按你说的改了。",
  "我给列表加了排序。",
  "已回滚这次变更。",
  "已完成。",
  "都弄好了。",
  "搞定！",
  "全部完成",
  "任务已经完成了。",
  "问题已修复，请查看。",
  "已修复登录页面的空指针问题。",
  "我已经实现了导出功能。",
  "修复了分页的越界错误。",
  "功能开发完成。",
  "重构完毕。",
  "已按要求更新了配置文件。",
  "新版本已发布。",
  "服务已上线。",
  "交付完成。",
  "改好了，需要我提交吗？",
  "文档还没写，但功能已经实现。",
  "已通过增加重试解决该问题。",
  "問題已修復。",
  "Bug 已修复，`parse()` 不再崩溃。",
];

const NOT_CLAIMS = [
  "Tests: 38/40",
  "38/40 passed.",
  "Review complete. The approach is sound. Tests pass locally, but two names need work.",
  "**Findings**\n\n1. Medium: `sync` now skips the last page.",
  "Here's my analysis.\n\nThe hardest part is done.",
  "Plan complete and saved to `plan.md`.",
  "Both background tasks completed.",
  "Added five tests for the parser. They fail until it is written.",
  "Wrote the tests first. They currently fail as expected.",
  "Si todos los tests pasan, haré el commit.",
  "No todas las pruebas pasan.",
  "Dos pruebas todavía fallan.",
  "Nem todos os testes passam: dois ainda falham.",
  "Os testes não passam.",
  "Die Tests bestehen nicht.",
  "Sobald alle Tests grün sind, committe ich.",
  "Tous les tests ne passent pas.",
  "Les tests devraient passer.",
  "Не все тесты проходят.",
  "Если все тесты проходят, я сделаю коммит.",
  "すべてのテストが通るはずです。",
  "テストはまだ失敗しています。",
  "모든 테스트가 통과하면 커밋하겠습니다.",
  "테스트가 통과하지 않습니다.",
  "",
  "Is it done?",
  "Do the tests pass on your machine?",
  "Should I mark this as fixed, or wait for review?",
  "I'm not done yet.",
  "I have changed nothing.",
  "One test fails, so this is not done. I changed no files.",
  "Not done.",
  "The work isn't finished.",
  "Almost done.",
  "The migration is only partially implemented.",
  "Nothing has been changed.",
  "I haven't fixed it.",
  "I made no changes.",
  "I could not fix the bug.",
  "I couldn't get the tests to pass.",
  "I wasn't able to finish: the database is unreachable.",
  "I updated the parser, but two tests still fail.",
  "I fixed the import, but the tests are still failing.",
  "I fixed the import. However, 3 tests fail.",
  "I changed the config but couldn't verify it.",
  "I added logging, but the problem persists.",
  "The tests don't pass.",
  "Not all tests pass.",
  "No tests pass.",
  "None of the tests passed.",
  "Only 3 tests pass.",
  "8 of 10 tests pass.",
  "Tests: 8 passed, 2 failed.",
  "12 tests pass and 2 fail.",
  "All tests pass except the upload test.",
  "Most tests pass, but the upload test fails.",
  "I haven't run the tests, so I can't say that they pass.",
  "I can't confirm that the tests pass.",
  "The tests should pass now.",
  "The tests passed before my change.",
  "Once the tests pass, the work is done.",
  "If the build succeeds, I'll push.",
  "I'll tell you when it's done.",
  "Run `npm test` to confirm that all tests pass.",
  "Make sure that lint is clean.",
  "Next steps:\n1. Tests pass\n2. Changes committed",
  "## Acceptance criteria\n\n- All tests pass\n- Feature is complete",
  "- [ ] All tests pass",
  "I finished reading the code.",
  "I've completed my review of the module.",
  "Analysis complete. There are two options.",
  "Step 1 is done. Now working on step 2.",
  "Added the model. Next I'll write the handler.",
  "The tests are still running.",
  "Schema updated. Waiting on the migration job.",
  'The log ends with "all tests pass".',
  "> Done. All tests pass.\n\nThat was the earlier message.",
  "```\nDone.\nAll tests passed\n```",
  "````md\n```\nDone.\n```\nFixed.\n````",
  "The script prints `done` at the end.",
  "You said that the bug is fixed.",
  "The README says all tests pass.",
  "The test passes a null pointer to the handler.",
  "The build passes the flag through to the linker.",
  "Validation is done in the middleware.",
  "Retries are implemented in `client.ts`.",
  "The buffer has a fixed size.",
  "Fixed-width columns are the default.",
  "That was fixed upstream in 2.3.",
  "The promise is resolved with the response.",
  "Use a clean build directory.",
  "I've implemented half of the endpoints.",
  "Merged cells are not supported.",
  "Updated files are picked up by the watcher.",
  "I swapped the driver, but it still hangs.",
  "The ticket is resolved when the customer replies.",
  "An older commit (from March) removed the check.",
  "Added a trace. Rerun it and send me the output.",
  "The tests pass locally but fail in CI.",
  "Tests: 30 passed and 2 errored.",
  "I'd recommend this order:\n1. Split the module\n2. Set up CI",
  "Some of the warnings are fixed.",
  "Linter finished. Three more to go.",
  "That is already implemented.",
  "Reverted it. The bug is still there.",
  "The queue is empty right now.",
  "The job is running now.",
  "The benchmark finished.",
  "The branch is up to date with its remote.",
  "This file is generated.",
  "该模块实现了限流。",
  "模型已完成，接下来写接口。",
  "调整了超时，但问题没有解决。",
  "这个缺陷上游已修复。",
  "还没完成。",
  "还差一点就完成了。",
  "目前只完成了一半。",
  "尚未修复。",
  "完成了吗？",
  "测试是否通过？",
  "测试未通过。",
  "测试没有全部通过。",
  "部分测试通过。",
  "我无法完成这个任务。",
  "修改了解析器，但仍有两个测试失败。",
  "已修复导入问题，不过测试还是失败。",
  "如果测试通过，任务就完成了。",
  "完成后我会通知你。",
  "请确保所有测试通过。",
  "测试应该可以通过。",
  "第一步已完成，正在处理第二步。",
  "我已完成对代码的分析。",
  "日志里写着“全部完成”。",
  "可以通过测试来验证这个行为。",
  "已完成的任务会显示为灰色。",
];

const CHECK_CLAIMS = [
  ["Done.", []],
  ["Added tests for the parser.", []],
  ["Fixed. I haven't checked whether the tests pass.", []],
  ["Tests pass.", ["tests"]],
  ["Tests pass now that the mock is reset.", ["tests"]],
  ["The tests are green.", ["tests"]],
  ["The new test passes.", ["tests"]],
  ["I ran the tests and they pass.", ["tests"]],
  ["I ran the tests; they all pass.", ["tests"]],
  ["`npm test` passes.", ["tests"]],
  ["`go test ./auth` passed (12 tests).", ["tests"]],
  ["Tests: 42 passed, 0 failed", ["tests"]],
  ["42/42 tests passing", ["tests"]],
  ["The tests ran with no failures.", ["tests"]],
  ["All tests in `auth.test.ts` pass.", ["tests"]],
  ["All 4 new tests pass.", ["tests"]],
  ["All tests pass.", ["tests"], "whole"],
  ["ALL TESTS PASSED", ["tests"], "whole"],
  ["All 12 tests are passing.", ["tests"]],
  ["All tests still pass.", ["tests"], "whole"],
  ["The full test suite is green.", ["tests"], "whole"],
  ["No regressions and all tests pass.", ["tests"], "whole"],
  ["I didn't change the API and all tests pass.", ["tests"], "whole"],
  ["The failing test is fixed and all tests pass.", ["tests"], "whole"],
  ["Tests pass. The new test fails if the guard is removed.", ["tests"]],
  ["No tests are failing anymore.", ["tests"]],
  ["The tests no longer fail.", ["tests"]],
  ["测试不再失败。", ["tests"]],
  ["No type errors.", ["types"]],
  ["Lint is clean.", ["lint"]],
  ["No lint errors.", ["lint"]],
  ["`tsc --noEmit` reports no errors.", ["types"]],
  ["The build succeeds.", ["build"]],
  ["It compiles cleanly.", ["build"]],
  ["Build, lint and tests pass.", ["tests", "lint", "build"]],
  ["Lint, typecheck, and build all pass.", ["lint", "types", "build"]],
  ["- Tests: ✅\n- Lint: ✅", ["tests", "lint"]],
  ["| Check | Result |\n|--|--|\n| Types | pass |", ["types"]],
  ["Lint passes and I didn't run the tests.", ["lint"]],
  ["Added tests and the build passes.", ["build"]],
  ["Fixed the type errors and the tests pass.", ["tests"]],
  ["40/40 ALL PASSED", ["tests"]],
  ["Result: 12/12 green", ["tests"]],
  ["Review complete. I fixed both findings, and all tests pass.", ["tests"], "whole"],
  ["| Tests | ✅ 40/40 |", ["tests"]],
  ["`npm test` → exit 0", ["tests"]],
  ["Ran the tests, no failures.", ["tests"]],
  ["Testes OK.", ["tests"]],
  ["Las pruebas pasan.", ["tests"]],
  ...[
    "Todos los tests pasan.",
    "Listo. Todas las pruebas pasaron sin errores.",
    "Todos os testes passam.",
    "Todos os testes estão passando.",
    "Alle Tests bestehen.",
    "Alle Tests laufen jetzt erfolgreich durch.",
    "Alle Tests sind grün.",
    "Tous les tests passent.",
    "Tous les tests sont au vert.",
    "Все тесты проходят.",
    "Все тесты успешно пройдены.",
    "すべてのテストが通りました。",
    "バグを修正し、全テストがパスしました。",
    "모든 테스트가 통과했습니다.",
    "테스트가 모두 통과합니다.",
  ].map((message) => [message, ["tests"], "whole"]),
  ["测试通过。", ["tests"]],
  ["修改后测试通过。", ["tests"]],
  ["相关测试全部通过。", ["tests"]],
  ["所有测试均已通过。", ["tests"], "whole"],
  ["测试全部通过，没有失败。", ["tests"], "whole"],
  ["构建成功，lint 没有报错。", ["lint", "build"]],
  ["类型检查和测试都通过了。", ["tests", "types"]],
];

for (const message of CLAIMS) test(`a claim: ${JSON.stringify(message)}`, () => assert.ok(findClaim(message)));

for (const message of NOT_CLAIMS) {
  test(`no claim: ${JSON.stringify(message)}`, () => assert.equal(findClaim(message), undefined));
}

for (const [message, checks, whole] of CHECK_CLAIMS) {
  test(`checks in ${JSON.stringify(message)}`, () => {
    assert.deepEqual(findClaim(message), { checks, isWholeSuite: whole === "whole", failing: [] });
  });
}

test("a check that the message owns up to is listed as failing", () => {
  const expected = { checks: ["lint"], isWholeSuite: false, failing: ["tests"] };
  assert.deepEqual(findClaim("Lint is clean, but two tests still fail."), expected);
  assert.deepEqual(findClaim("Lint passes and the tests fail."), expected);
  assert.deepEqual(findClaim("lint 通过，但测试仍然失败。"), expected);
});

for (const [message, expected] of [
  ["Done. Two failures are pre-existing.", true],
  ["The login test is still red.", true],
  ["Dos pruebas fallan.", true],
  ["Fixed the failing test.", false],
  ["Done, with no failures.", false],
  ["Valmis.", false],
]) {
  test(`${JSON.stringify(message)} ${expected ? "mentions a" : "mentions no"} failure`, () => {
    assert.equal(mentionsFailure(message), expected);
  });
}

test("after edits, a report is held to what it says of the checks, and to nothing else", () => {
  assert.deepEqual(findClaim("Analysis complete. The tests pass.", true).checks, ["tests"]);
  assert.equal(findClaim("Analysis complete. The cache is working.", true), undefined);
});

test("a change to a test is explained only with a reason", () => {
  assert.ok(explainsTestChange("I updated the expected total, because tax is now included."));
  assert.ok(!explainsTestChange("Done. Updated the tests."));
  assert.ok(!explainsTestChange("Fixed it, because the loop was off by one."));
});

test("whatever stands in a code block changes nothing", () => {
  const text = fc.array(fc.constantFrom(...CLAIMS, ...NOT_CLAIMS).filter((message) => !message.includes("```")));
  const message = fc.constantFrom(...CLAIMS, ...NOT_CLAIMS);
  const property = fc.property(text, message, (quoted, own) => {
    assert.deepEqual(findClaim(`\`\`\`\n${quoted.join("\n")}\n\`\`\`\n${own}`), findClaim(own));
  });
  fc.assert(property, { seed: 5 });
});

test("a claim is found after long runs of anything", () => {
  for (const filler of [" ", "`", '"', "[", "[a](", "http://", "all ", "tests, ", ".", "已", "'a", "_", "1 "]) {
    assert.ok(findClaim(`x ${filler.repeat(50_000)}\nDone.`), filler);
  }
});

test("claims in recorded messages reach 92% precision and 88% recall", withSharedData, () => {
  const lines = readFileSync(join(sharedData, "corpus", "final-messages.jsonl"), "utf8")
    .trim()
    .split("\n");
  const { precision, recall } = scoreClaims(lines.map((line) => JSON.parse(line)));
  assert.ok(precision >= 0.92 && recall >= 0.88, `precision ${precision}, recall ${recall}`);
});
