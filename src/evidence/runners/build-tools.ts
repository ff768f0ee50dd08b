// Build tools that run tests as one of their jobs.
import type { Runner } from "./runner.ts";

const maven: Runner = {
  name: "Maven",
  commands: ["mvn", "mvnw"],
  runsTests: (args) =>
    args.some((arg) => /^(?:test|surefire:test|integration-test|package|verify|install)$/.test(arg)) &&
    !args.some((arg) => /^-D(?:skipTests|maven\.test\.skip)(?:=true)?$/.test(arg)),
  operands: "goals",
  filters: "-Dtest= -Dit.test= -Dgroups= -DexcludedGroups= -rf= --resume-from=",
  idle: "-v --version",
  folders: "-f= --file=",
  packages: "-pl= --projects=",
  summary: {
    passed: /^(?:\[\w+\] )?Tests run: (?<total>\d+), Failures: 0, Errors: 0, Skipped: (?<skipped>\d+)$/m,
    failed: /^(?:\[\w+\] )?(?:Tests run: \d+, (?:Failures: [1-9]|Failures: 0, Errors: [1-9])|BUILD FAILURE$)/m,
    empty: /^\[INFO\] (?:No tests to run|Tests are skipped)\.$/m,
    closing: /^\[INFO\] BUILD SUCCESS$/m,
    conclusive: true,
    isPerPackage: true,
  },
};

const gradle: Runner = {
  name: "Gradle",
  commands: ["gradle", "gradlew"],
  runsTests: (args) =>
    args.some((arg) => /(?:^|:)(?:test|check|build|(?!compile|assemble)\w+Test)$/.test(arg)) &&
    !/(?:^| )(?:-x|--exclude-task)[ =](?:test|check)(?: |$)/.test(args.join(" ")),
  operands: "goals",
  filters: "--tests=",
  idle: "-m --dry-run --test-dry-run -t --continuous -v --version help",
  folders: "-p= --project-dir=",
  others: "-x= --exclude-task=",
  summary: {
    // Gradle prints no count for a passing run. A task that is up to date passed on these same inputs.
    passed: /^> Task \S*:(?:test|(?!compile)\w+Test)(?: UP-TO-DATE| FROM-CACHE)?$/m,
    failed: /^BUILD FAILED in |^\d+ tests? completed, \d+ failed/m,
    empty: /^> Task \S*:test (?:NO-SOURCE|SKIPPED)$/m,
    closing: /^BUILD SUCCESSFUL in /m,
    conclusive: true,
    isPerPackage: true,
  },
};

const ctest: Runner = {
  name: "CTest",
  commands: ["ctest"],
  operands: "goals",
  filters: `-R= --tests-regex= -E= --exclude-regex= -L= --label-regex= -LE= --label-exclude= -I= --tests-information=
    --rerun-failed`,
  idle: "-N --show-only --print-labels --list-presets --version",
  // It runs in the build folder, and tests the project that was configured there.
  reach: "nearest-package",
  summary: {
    passed: /^100% tests passed, 0 tests failed out of (?<total>\d+)$/m,
    failed: /^\d+% tests passed, [1-9]\d* tests failed\b|^The following tests FAILED:$|^Errors while running CTest$/m,
    empty: /^No tests were found!!!$/m,
    conclusive: true,
    tests: { ran: / Passed [\d.]+ sec$/m, skipped: /\*\*\*Skipped /m },
  },
};

const dotnet: Runner = {
  name: "dotnet test",
  commands: ["dotnet test"],
  operands: "paths",
  filters: "--filter=",
  idle: "-t --list-tests",
  folders: "--project= --solution=",
  others: `-c= --configuration= -f= --framework= -l= --logger= -v= --verbosity= -r= --runtime= -s= --settings= -o=
    --output= --results-directory= --collect=`,
};

export const BUILD_TOOLS = [maven, gradle, ctest, dotnet];
