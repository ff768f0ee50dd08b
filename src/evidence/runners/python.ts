// The test runners of Python.
import type { Runner } from "./runner.ts";

const pytest: Runner = {
  name: "pytest",
  commands: ["pytest", "py.test", "pytest-3"],
  operands: "paths",
  filters: "-k= -m= --deselect= --ignore= --ignore-glob= --lf --last-failed --sw --stepwise",
  idle: "--collect-only --co --fixtures --markers --setup-plan --setup-only --cache-show -V --version",
  others: `-c= -p= -o= -W= -r= -n= --tb= --maxfail= --durations= --rootdir= --timeout= --dist= --color= --capture=
    --cov= --cov-report= --cov-config= --cov-fail-under= --junitxml= --junit-xml= --log-level= --log-cli-level=
    --basetemp= --import-mode= --numprocesses=`,
  summary: {
    passed: /^(?:=+ )?(?<total>\d+) passed(?:, \d+ [a-z ]+)* in [\d.]+s\b/m,
    failed: /^(?:=+ )?(?:\d+ [a-z]+, )*\d+ (?:failed|errors?)\b.* in [\d.]+s\b|^FAILED \S+::|^!+ KeyboardInterrupt/m,
    empty: /^(?:=+ )?(?:no tests ran|\d+ (?:skipped|deselected|xfailed|warnings?)\b.*) in [\d.]+s\b/m,
    refused: /^ERROR: usage: /m,
    conclusive: true,
  },
};

const unittest: Runner = {
  name: "unittest",
  commands: ["unittest discover", "unittest", "manage.py test"],
  operands: "paths",
  filters: "-k= -p= --pattern= --tag= --exclude-tag=",
  others: "-t= --top-level-directory= --durations= --settings= --parallel= --verbosity=",
  summary: {
    passed: /^Ran (?<total>\d+) tests? in [\d.]+s\n\n?OK(?: \((?:skipped=(?<skipped>\d+))?.*\))?$/m,
    failed: /^FAILED \((?:failures|errors|unexpected successes)=|^(?:FAIL|ERROR): \w+ \([\w.]+\)$/m,
    empty: /^Ran 0 tests in /m,
    conclusive: true,
  },
};

export const PYTHON_RUNNERS = [pytest, unittest];
