// The test runners of Go.
import type { Runner, Syntax } from "./runner.ts";

const GO_FLAGS = {
  filters: "-run= -skip= -test.run= -fuzz=",
  idle: "-c -n -list= --watch --version",
  folders: "-C=",
  others: `-tags= -count= -timeout= -p= -parallel= -cpu= -bench= -benchtime= -fuzztime= -shuffle= -vet= -exec= -o=
    -coverprofile= -covermode= -coverpkg= -cpuprofile= -memprofile= -outputdir= -ldflags= -gcflags= -mod= -modfile=`,
} satisfies Syntax;

const goTest: Runner = {
  name: "go test",
  commands: ["go test"],
  operands: "go-packages",
  reach: "folder",
  ...GO_FLAGS,
  summary: {
    // A cached result is a pass: Go keys its cache on the code and on the files that the tests read.
    passed:
      /(?:(?<!no tests to run\nPASS\n)^ok \S+ (?:[\d.]+s|\(cached\))(?!.*\[no tests to run\]))|^\{.*"Action":"pass".*"Test":/m,
    // A run of several packages ends in a bare FAIL if any failed, so its end is enough.
    failed: /^FAIL$|^FAIL \S+ (?:\[|[\d.]+s$)|^--- FAIL: |^panic: |^\{.*"Action":"fail"/m,
    empty: /\[no test files\]|no tests to run|matched no packages$|^\{.*"Action":"skip"/m,
    refused: /^usage: go test |^go: -\w+ requires cgo\b/m,
    isPerPackage: true,
    // A test passes even when it only holds subtests that were all skipped. Their lines follow its own.
    tests: { ran: /^--- PASS: (\S+) .*$(?!\n--- \w+: \1\/)/m, skipped: /^--- SKIP: /m },
  },
};

const gotestsum: Runner = {
  name: "gotestsum",
  commands: ["gotestsum"],
  operands: "go-packages",
  ...GO_FLAGS,
  others: `${GO_FLAGS.others} --format= -f= --junitfile= --jsonfile= --format-icons= --hide-summary= --max-fails=`,
  summary: {
    passed: /^DONE (?<total>\d+) tests?(?:, (?<skipped>\d+) skipped)? in /m,
    failed: /^DONE \d+ tests?,.* \d+ (?:failures?|errors?)\b|^=== FAIL: /m,
    conclusive: true,
  },
};

export const GO_RUNNERS = [goTest, gotestsum];
