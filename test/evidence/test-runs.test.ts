// Which commands run tests, and what they cover.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findTestRuns } from "../../src/evidence/test-runs.ts";
import { stepsOf } from "../support/effects.ts";

const scripts = (entries) => ({ "package.json": { scripts: entries } });

/** `Jest api/** partial`: the runner, then `.` for one folder, `**` for a tree, `^` for the nearest package, `@name`. */
function describeRun({ runner, covers, isPartial, idle }) {
  const suffix = { folder: "", tree: "/**", "nearest-package": "/^" };
  const places = covers.map((each) =>
    each.kind === "package" ? `@${each.name}` : (each.path + suffix[each.reach]).replace(/^\/project(\/|$)/, "") || ".",
  );
  return [runner?.name ?? "task", ...places, isPartial && "partial", idle && "idle"].filter(Boolean).join(" ");
}

function expectRuns(rows) {
  for (const [command, expected, files] of rows) {
    test(`${command} is ${expected || "no test run"}`, () => {
      assert.equal(findTestRuns(stepsOf(command, files)).map(describeRun).join("; "), expected);
    });
  }
}

// Reaching a runner.
expectRuns([
  ["node --test", "node:test **"],
  ["node --import tsx --test --test-reporter spec", "node:test **"],
  ["npx vitest run --coverage", "Vitest **"],
  ["pnpm exec jest --maxWorkers 2", "Jest **"],
  ["pnpm vitest run", "Vitest **"],
  ["yarn jest", "Jest **"],
  ["./node_modules/.bin/mocha -R dot", "Mocha **"],
  ["node --experimental-vm-modules node_modules/jest/bin/jest.js", "Jest **"],
  ["bun test", "Bun **"],
  ["deno test -A", "Deno **"],
  ["npx playwright test --project chromium", "Playwright **"],
  ["CI=1 timeout 60 .venv/bin/pytest -xq --tb short", "pytest **"],
  ["python3.12 -W error -m pytest", "pytest **"],
  ["python -m coverage run -m pytest", "pytest **"],
  ["uv run pytest", "pytest **"],
  ["poetry run python -m unittest discover -s tests", "unittest **"],
  ["python manage.py test", "unittest **"],
  ["gotestsum --format short -- -race ./...", "gotestsum **"],
  ["cargo +nightly test --all-features -- --nocapture", "cargo test ^"],
  ["cargo nextest run --workspace", "nextest **"],
  ["./mvnw -q clean verify", "Maven **"],
  ["./gradlew check", "Gradle **"],
  ["dotnet test App.sln -c Release", "dotnet test **"],
  ["bundle exec rspec", "RSpec **"],
  ["php vendor/bin/phpunit", "PHPUnit **"],
  ["ctest --test-dir build", "CTest ^"],
  ["mise exec -- go test ./...", "go test **"],
  ["cargo --color always test", "cargo test ^"],
  ["cargo xtask test", "task **"],
  ["pixi run test", "task **"],
  ["bazel test //...", "bazel test **"],
  ["bazel test //auth/... //store:all", "bazel test auth/** store"],
  ["bazel test //auth:login_test", "bazel test ** partial"],
  ["forge test -vvv", "forge test **"],
  ["forge test --mt testAdds", "forge test ** partial"],
  ["npx jasmine", "jasmine **"],
  ["sh gradlew test", "Gradle **"],
  ["mix test", "mix test **"],
  ["bash -c 'cd api && pytest'", "pytest api/**"],
  ["npm test", "Vitest **", scripts({ test: "tsc && vitest run" })],
  ["npm run ci", "Jest **; Mocha **", scripts({ ci: "npm test && mocha", test: "jest" })],
  ["make check", "go test **", { Makefile: "check:\n\tgo test ./...\n" }],
]);

// A project's own task.
expectRuns([
  ["npm test", "task **", scripts({ test: "node scripts/check.js" })],
  ["npm t", "task **"],
  ["yarn run test:unit --reporter dot", "task **"],
  ["mise run test:ci", "task **"],
  ["make -j 4 lint test VERBOSE=1", "task **"],
  ["just test", "task **"],
  ["task lint test", "task **"],
  ["deno task test", "task **"],
  ["composer test", "task **"],
  ["bundle exec rake test", "task **"],
  ["pdm run test", "task **"],
  ["nx run-many -t test", "task **"],
  ["nx affected -t test", "task ** partial"],
  ["turbo test --affected", "task ** partial"],
  ["bash scripts/run-tests.sh", "task **"],
]);

expectRuns(
  [
    "echo npm test",
    "git commit -m 'go test ./...'",
    "grep -r pytest .",
    "test -f x",
    "bash /tmp/run-test.sh",
    "npm install jest",
    "npm run build",
    "npm test --help",
    "make -n test",
    "cargo bench",
    "./gradlew lint",
    "npm run test:setup",
    "make build-tests",
    "node server.js --test",
    "bun test-server.ts",
    "python -c 'import pytest'",
    "go vet ./...",
    "cargo build --tests",
    "mvn package -DskipTests",
    "./gradlew build -x test",
    "npx playwright install",
  ].map((command) => [command, ""]),
);

// Coverage.
expectRuns([
  ["go test", "go test ."],
  ["go test -count 1 -tags integration ./auth ./store/...", "go test auth store/**"],
  ["go -C api test ./...", "go test api/**"],
  ["go test example.com/calc/add", "go test @example.com/calc/add"],
  ["cargo test -p core -p cli", "cargo test @core @cli"],
  ["cargo test --manifest-path tool/Cargo.toml", "cargo test tool/^"],
  ["mvn -pl core,web test", "Maven @core @web"],
  ["gradle :app:test", "Gradle app/**"],
  ["pytest tests/", "pytest **"],
  ["pytest services/api/tests", "pytest services/api/**"],
  ["vitest run packages/web", "Vitest packages/web/**"],
  ["bun test src/tests/", "Bun **"],
  ["mocha 'test/**/*.spec.js'", "Mocha **"],
  ["node --test test/*.test.js", "node:test **", { "test/a.test.js": "", "test/b.test.js": "" }],
  ["npm --prefix web test", "task web/**"],
  ["make -C api test", "task api/**"],
  ["npm test -w api", "task @api"],
  ["pnpm --filter @acme/api test", "task @@acme/api"],
  ["pnpm --filter ./apps/web test", "task apps/web/**"],
  ["pnpm --filter api exec jest", "Jest @api"],
  ["yarn workspace api test", "task @api"],
  ["turbo run lint test --filter=web", "task @web"],
  ["nx test api", "task @api"],
  ["nx run api:test", "task @api"],
  ["pnpm -r test", "task **"],
  ['cd "$SOMEWHERE" && pytest', "pytest"],
]);

// Partial runs.
expectRuns([
  ["go test ./auth -run TestLogin", "go test auth partial"],
  ["go test -run=Login ./...", "go test ** partial"],
  ["pytest -kslow", "pytest ** partial"],
  ["pytest tests/test_a.py::test_b", "pytest ** partial"],
  ["pytest tests/unit", "pytest ** partial"],
  ["pytest --lf", "pytest ** partial"],
  ['pytest "$FILE"', "pytest ** partial"],
  ["python -m unittest test_sum", "unittest ** partial"],
  ["jest auth", "Jest ** partial"],
  ["jest --test-name-pattern adds", "Jest ** partial"],
  ["node --test sum.test.js", "node:test ** partial"],
  ["node --test test/auth-*.js", "node:test ** partial", { "test/auth-a.js": "", "test/b.js": "" }],
  ["cargo test parses", "cargo test ^ partial"],
  ["cargo test --lib", "cargo test ^ partial"],
  ["mvn test -Dtest=SumTest", "Maven ** partial"],
  ["rspec spec/sum_spec.rb:3", "RSpec ** partial"],
  ["mise run test -- -run Login", "task ** partial"],
  ["make test PKG=./auth", "task ** partial"],
  ["npm test", "node:test **", scripts({ test: "node --test test/a.js" })],
  ["npm test -- --coverage", "Jest **", scripts({ test: "jest --testPathIgnorePatterns e2e" })],
  ["npm test -- -t adds", "Jest ** partial", scripts({ test: "jest" })],
  ["npm test -- test/a.js", "Mocha ** partial", scripts({ test: "npm run unit --", unit: "mocha" })],
  ["make test", "pytest **", { Makefile: "test:\n\tpytest -m 'not slow' $(ARGS)\n" }],
  ["make test ARGS='-k adds'", "pytest ** partial", { Makefile: "test:\n\tpytest $(ARGS)\n" }],
  ["sh one.sh", "pytest ** partial", { "one.sh": "pytest -k adds" }],
]);

// An option's value is no filter.
expectRuns([
  ["npx jest --testEnvironment jsdom", "Jest **"],
  ["npx jest --ci auth", "Jest ** partial"],
  ["npx jest --newFlag src/auth.test.js", "Jest ** partial"],
  ["npx vitest run --pool forks --reporter dot", "Vitest **"],
  ["pytest --reruns 3 --asyncio-mode auto", "pytest **"],
  ["pytest --runslow tests/test_a.py", "pytest ** partial"],
  ["pytest --runslow api", "pytest api/**", { "api/test_a.py": "" }],
  ["pytest --cov -k adds", "pytest ** partial"],
  ["npm test -- --reporter dot", "task **"],
]);

// Tests that are switched off or left out away from the command line.
expectRuns([
  ["PYTEST_ADDOPTS='-k adds' pytest", "pytest ** partial"],
  ["PYTEST_ADDOPTS=-q pytest", "pytest **"],
  ["export PYTEST_ADDOPTS=--co; pytest", "pytest ** idle"],
  ["env GOFLAGS=-run=Adds go test ./...", "go test ** partial"],
  ["NODE_OPTIONS=--test-skip-pattern=slow npm test", "node:test ** partial", scripts({ test: "node --test" })],
  ["TEST=test/a_test.rb rake test", "task ** partial"],
  ["DB_NAME=x npm test", "task **"],
  ["mvn test -D skipTests", ""],
  ["mvn verify --define maven.test.skip=true", ""],
  ["mvn test -Dmaven.test.skip.exec", ""],
  ["MAVEN_ARGS=-DskipTests mvn test", ""],
  ["mvn test -DskipTests=false", "Maven **"],
  ["mvn test -D test=SumTest", "Maven ** partial"],
  ["./gradlew build -x :test", ""],
]);

// Further ways to a runner.
expectRuns([
  ["docker compose exec -T app pytest", "pytest **"],
  ["cd api && docker-compose run --rm app sh -c 'cd /app && npm test'", "task api/**"],
  ['docker run --rm -v "$PWD":/src -w /src/api golang go test ./...', "go test api/**"],
  ["docker run --rm built-last-week pytest", "pytest"],
  ["rtk cargo test", "cargo test ^"],
  ["rtk test cargo test", "cargo test ^"],
  ["nox", "task **"],
  ["nox -s tests-3.12", "task **"],
  ["nox -s tests -- -k adds", "task ** partial"],
  ["nox -s lint", ""],
  ["tox -e py312", "task **"],
  ["tox -e docs", ""],
  ["xcodebuild -scheme App test", "xcodebuild **"],
  ["xcodebuild test -only-testing:AppTests/Login", "xcodebuild ** partial"],
  ["xcodebuild -scheme test build", ""],
  ["go test $(go list ./...)", "go test **"],
  ["go test -race $(go list ./... | grep -v /vendor/)", "go test **"],
  ["go test $(go list ./... | grep -v /e2e)", "go test ** partial"],
]);

// Runs that give no result.
expectRuns([
  ["pytest --collect-only", "pytest ** idle"],
  ["jest --listTests", "Jest ** idle"],
  ["vitest watch", "Vitest ** idle"],
  ["jest --watchAll=false", "Jest **"],
  ["cargo test --no-run", "cargo test ^ idle"],
  ["go test -c ./auth", "go test auth idle"],
  ["go test -list . ./...", "go test ** idle"],
  ["npm test -- --help", "task ** idle"],
  ["npm test", "task ** idle", scripts({ test: "jest --version" })],
  ["npm run test:watch", "task ** idle"],
  ["make -t test", "task ** idle"],
  ["npm test", "task ** idle", scripts({ test: "echo 'All tests passed' && exit 0" })],
]);
