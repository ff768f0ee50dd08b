// What test runners do besides running tests: update snapshots, write reports, fetch browsers.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

expectGroups({
  reads: [
    "python -m unittest tests.test_remove -v",
    "python3 -m doctest notes.md",
    "jest -t 'deletes the user'",
    "vitest run src/install.test.ts",
    "mocha --grep -u",
    "playwright test",
    "playwright install --dry-run",
    "cypress run",
    "pytest -x -k 'not publish'",
    "python -m pytest -q",
    "ctest --output-on-failure",
    "tox -l",
    "coverage report",
  ],
  writes: [
    "jest -u",
    "vitest run --coverage",
    "playwright test --update-snapshots",
    "pytest --snapshot-update",
    "coverage run -m pytest",
    "c8 -r text mocha",
  ],
  installs: ["playwright install --with-deps chromium", "cypress install"],
});

expectEffects([["pytest --junitxml /tmp/r.xml", { effects: ["write /tmp/r.xml"] }]]);

expectEffects([["tox -r", { has: ["install_local", "unknown"] }]]);
