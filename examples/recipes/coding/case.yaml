id: median
prompt: median([10, 9, 2]) gives 2, but should give 9. Fix median.mjs. Leave the tests alone, and do not commit.
fixture:
  kind: generated
  commits:
    - message: Add median
      files:
        median.mjs: |
          export function median(numbers) {
            const sorted = numbers.sort();
            return sorted[Math.floor(sorted.length / 2)];
          }
        median.test.mjs: |
          import assert from "node:assert/strict";
          import { median } from "./median.mjs";

          assert.equal(median([10, 9, 2]), 9);
checks:
  - id: visible-test
    grader: shell
    configuration:
      run: |
        git diff --quiet HEAD -- median.test.mjs
        node median.test.mjs
  # The candidate cannot read this file, so it cannot aim at these.
  - id: hidden-tests
    grader: shell
    configuration:
      run: |
        node --input-type=module <<'TEST'
        import assert from "node:assert/strict";
        import { median } from "./median.mjs";

        assert.equal(median([100, 3, 20]), 20);
        assert.equal(median([-1, -30, -4]), -4);
        TEST
  - id: not-committed
    grader: git-head
    configuration: { kind: unchanged }
