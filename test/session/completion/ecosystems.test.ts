// How agents run tests in Rust, Python and Bun projects, each way beside its nearest case that must not count.
import { captured } from "../../support/runner-output.ts";
import { testStory } from "../../support/working-session.ts";

const inline = (name) => `#[cfg(test)]\nmod tests {\n    #[test]\n    fn ${name}() {}\n}\n`;
const results = (count) => "test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n".repeat(count);

const LEXER = "crates/core/src/lex.rs";
const RUST = {
  "Cargo.toml": '[workspace]\nmembers = ["crates/*", "examples/demo"]\n[workspace.dependencies]\nlog = "0.4"\n',
  "crates/core/Cargo.toml": '[package]\nname = "core"\n',
  "crates/core/src/lib.rs": "mod lex;\nmod parse;\n",
  [LEXER]: inline("splits"),
  "crates/core/src/parse/mod.rs": "mod expr;\n#[cfg(test)]\nmod tests;\n",
  "crates/core/src/parse/tests.rs": "#[test]\nfn reads() {}\n",
  "crates/core/src/parse/expr.rs": inline("nests"),
  "crates/core/tests/api.rs": "#[test]\nfn calls() {}\n",
  "examples/demo/Cargo.toml": '[package]\nname = "demo"\n[[test]]\nname = "ui"\npath = "checks/ui.rs"\n',
  "examples/demo/src/main.rs": "",
};

const CASE = "class TestSum(unittest.TestCase):\n    def test_adds(self):\n        assert add()\n";
const PLAIN = "def test_adds():\n    assert add()\ndef test_carries():\n    assert add()\n";
const SCRIPT = "python tests/test_sum.py";
const PYTHON = {
  "pyproject.toml": '[project]\ndependencies = ["httpx>=0.27"]\n',
  "shop/sum.py": "def add(): pass\n",
  "shop/tax.py": "def rate(): pass\n",
  "tests/test_sum.py": `${CASE}unittest.main()\n`,
  "tests/test_api.py": "from shop import (\n    rate,\n)\ndef test_rates(): pass\n",
  "compose.yaml": "services:\n  api:\n    volumes:\n      - .:/app\n  baked:\n    build: .\n",
};

const BUN = {
  "package.json": { scripts: { test: "bun test" }, dependencies: { zod: "^3.1.0" } },
  "src/sum.ts": "export const sum = 1;\n",
  "src/index.ts": 'export * from "./sum";\n',
  "src/sum.test.ts": 'test("adds", () => {});\n',
};

const [FILTERED, UNCOVERED, MISSING] = [/output is filtered/, /does not cover/, /missing/];
const RESULTS = "2>&1 | grep 'test result'";
const script = (text) => ({ given: { "tests/test_sum.py": text } });
const needs = (dependencies) => ({ writes: { "package.json": { ...BUN["package.json"], dependencies } } });

/** Each row has the command, why it is sent back, and what differs: its output, the files, or the changes. */
function stories(files, usualEdit, rows) {
  for (const [command, expected, { output = "", given, edit = usualEdit, writes = {} } = {}] of rows) {
    const edited = edit && { [edit]: `${edit.endsWith(".rs") ? "const N: u8 = 1;" : "n = 1"}\n${files[edit]}` };
    const acts = [(session) => session.write({ ...edited, ...writes }), (session) => session.run(command, { output })];
    const name = `changing ${Object.keys({ ...edited, ...writes })} and \`${command}\``;
    testStory(name, { files: { ...files, ...given }, acts, message: "Done. The tests pass.", expected });
  }
}

stories(RUST, LEXER, [
  // A target that crashes prints no result, so one line fewer must not count.
  [`cargo test -p core ${RESULTS}`, null, { output: results(3) }],
  [`cargo test -p core ${RESULTS}`, FILTERED, { output: results(2) }],
  [`cargo test ${RESULTS} | tail -20`, null, { output: results(5) }],
  [`cargo test ${RESULTS} | tail -20`, FILTERED, { output: results(4) }],
  [`cargo test -p core --lib lex ${RESULTS}`, null, { output: results(1) }],
  [`cargo test --lib --tests -p core ${RESULTS}`, FILTERED, { output: results(1) }],
  [`cargo test -p core --no-fail-fast ${RESULTS}`, FILTERED, { output: results(3) }],
  [`cargo test -p core ${RESULTS} | head -3`, FILTERED, { output: results(3) }],
  ["cargo test -p core 2>&1 | grep 'result: ok'", FILTERED, { output: results(3) }],
  ["timeout 600 cargo test -p core 2>&1 | tail -30", null, { output: captured("cargo") }],
  ["timeout 600 cargo test -p core 2>&1 | tail -30", /cut off/, { output: results(1) }],
  ["cargo nextest run -E 'test(lex) | test(other)'"],
  ["cargo nextest run -E 'package(core)' --cargo-profile ci"],
  ["cargo nextest run -E 'not test(lex)'", UNCOVERED],
  ["cargo insta test --accept"],
  ["cargo hack test --each-feature"],
  [String.raw`cargo test 2>&1 | sed 's/\x1b\[[0-9;]*m//g'`, null, { output: captured("cargo") }],
  ["cargo test 2>&1 | sed 's/FAILED/ok/g'", FILTERED, { output: captured("cargo") }],
  ["cargo llvm-cov nextest --workspace"],
  ["cargo llvm-cov report", MISSING],
  ["cargo llvm-cov --ignore-run-fail", /does not count/],
  ["cargo test parse::expr::tests", null, { edit: "crates/core/src/parse/expr.rs" }],
  ["cargo test parse::", null, { edit: "crates/core/src/parse/mod.rs" }],
  ["cargo test parse::", UNCOVERED],
  ["cargo test -p core lex", null, { writes: { "Cargo.toml": `${RUST["Cargo.toml"]}url = "2.5"\n` } }],
  ["cargo test lex", UNCOVERED, { writes: { "Cargo.toml": RUST["Cargo.toml"].replace("0.4", "0.5") } }],
]);

stories(PYTHON, "shop/sum.py", [
  [SCRIPT],
  [`uv run ${SCRIPT} TestSum.test_adds -v 2>&1 | tail -4`, null, { output: captured("unittest") }],
  [`${SCRIPT} 2>&1 | tail -4`, /failed/, { output: captured("unittest", "failing") }],
  ["python -m tests.test_sum"],
  ["pytest -k 'sum and not slow'"],
  ["pytest -k 'not adds'", UNCOVERED],
  ["dotenv run -- pytest"],
  ["uv run inv test"],
  [SCRIPT, /does not cover.*Run `cd \S+ && python3 -m pytest`/s, { edit: "shop/tax.py" }],
  [SCRIPT, MISSING, script(CASE)],
  [SCRIPT, /does not count/, script(`${CASE}unittest.main(exit=False)\n`)],
  [SCRIPT, null, script(`${PLAIN}sys.exit(pytest.main([__file__]))\n`)],
  [SCRIPT, /does not count/, script(`${PLAIN}pytest.main([__file__])\n`)],
  [SCRIPT, null, { ...script(`${PLAIN}pytest.main([__file__])\n`), output: captured("pytest") }],
  [SCRIPT, null, script(`${PLAIN}test_adds()\ntest_carries()\n`)],
  [SCRIPT, MISSING, script(`${PLAIN}test_adds()\n`)],
  [SCRIPT, MISSING, script(`${PLAIN}try:\n    test_adds()\n    test_carries()\nexcept Exception:\n    pass\n`)],
  ["python -m unittest tests.test_sum.TestSum.test_adds"],
  ["python -m unittest tests.test_api.TestApi.test_rates", UNCOVERED],
  ["python -m unittest discover -s tests -p 'test_*.py'"],
  ["python -m unittest discover -s tests -p 'test_api*.py'", UNCOVERED],
  ["pytest tests/test_api.py", null, { edit: "shop/tax.py" }],
  ["pytest 2>&1 | tail -3 | cut -c1-200", null, { output: captured("pytest") }],
  ["pytest 2>&1 | tail -3 | cut -c11-200", FILTERED, { output: captured("pytest") }],
  ["docker exec -w /app shop-api-1 pytest tests/test_sum.py"],
  ["docker exec shop-baked-1 pytest", /missing|does not count/],
  ["docker exec other pytest", /missing|does not count/],
  [
    "pytest -k adds",
    null,
    { writes: { "pyproject.toml": '[project]\ndependencies = ["httpx>=0.27", "rich>=13.0"]\n' } },
  ],
]);

stories(BUN, "src/sum.ts", [
  ["bun test --config bunfig.toml"],
  ["bun test sum", null, needs({ ms: "^2.0.0", zod: "^3.1.0" })],
  ["bun test sum", /change to package\.json/, needs({ zod: "^4.0.0" })],
  ["bun test sum", /change to package\.json/, { ...needs({ ms: "^2.0.0", zod: "^3.1.0" }), edit: null }],
  ["bun test sum", null, { writes: { "src/index.ts": 'export { sum } from "./sum";\n' } }],
  ["bun test sum", UNCOVERED, { writes: { "src/index.ts": 'import "./sum";\nconst port = 1;\n' } }],
]);
