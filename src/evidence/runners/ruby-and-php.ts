// The test runners of Ruby and PHP.
import type { Runner } from "./runner.ts";

const rspec: Runner = {
  name: "RSpec",
  commands: ["rspec"],
  operands: "paths",
  filters: "-e= --example= -E= --example-matches= -t= --tag= -P= --pattern= --only-failures -n --next-failure",
  idle: "--dry-run --init -v --version",
  others: "-f= --format= -o= --out= -r= --require= -I= --order= --seed=",
  summary: {
    passed: /^(?<total>\d+) examples?, 0 failures(?:, (?<skipped>\d+) pending)?$/m,
    failed: /^\d+ examples?, (?:[1-9]\d* failures?|.* errors? occurred)|^Failed examples:$|^rspec \S+:\d+ # /m,
    conclusive: true,
  },
};

const phpunit: Runner = {
  name: "PHPUnit",
  commands: ["phpunit"],
  operands: "paths",
  filters: "--filter= --group= --exclude-group= --testsuite= --exclude-testsuite=",
  idle: "--list-tests --list-suites --list-groups --generate-configuration --migrate-configuration --version",
  others: "-c= --configuration= --bootstrap= -d= --log-junit= --coverage-html= --coverage-clover= --order-by=",
  summary: {
    passed: /^OK(?: \(|, but .*\nTests: )(?<total>\d+)(?:.*Skipped: (?<skipped>\d+))?/m,
    failed: /^(?:FAILURES|ERRORS)!$|^Tests: \d+, Assertions: \d+,.* (?:Failures|Errors): [1-9]/m,
    empty: /^No tests executed!$/m,
    conclusive: true,
  },
};

export const RUBY_AND_PHP_RUNNERS = [rspec, phpunit];
