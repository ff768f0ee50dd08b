// A Python test file that is run as a script, as in `python tests/test_sum.py`.
import type { Invocation } from "../table/invocation.ts";
import { pytest, unittest } from "./test-runners.ts";

const TEST_FILE = /(?:^|\/)(?:test_\w+|\w+_test|tests)\.py$/;

/** A file that only defines tests exits 0 without running one, so it must be seen to start them. */
export function mayRunOwnTests(run: Invocation, file: string, args: string[]): void {
  const code = TEST_FILE.test(file) ? run.readFile(file)?.replace(/#.*/g, "") : undefined;
  if (code === undefined) return;
  const [call, exit, module, given = ""] = /(exit\(|SystemExit\()?\b(unittest|pytest)\.main\((.*)/.exec(code) ?? [];
  if (call === undefined ? !callsEachTest(code) : /defaultTest|argv=|::|["']-[km]\b/.test(given)) return;
  const names = args.flatMap((word, at) => (word.startsWith("-") || args[at - 1] === "-k" ? word : ["-k", word]));
  run.continuesAs({ does: module === "pytest" ? pytest : unittest }, [file, ...names]);
  if (run.step.tests) run.step.tests.isScript = true;
  const dropsStatus = module === "pytest" ? exit === undefined : /\bexit ?=/.test(given);
  if (dropsStatus) Object.assign(run.step.flow, { provenBySuccess: false, isStatusOverridable: true });
}

/** Plain functions with assertions, of which the first to fail ends the script. */
function callsEachTest(code: string): boolean {
  const names = code.match(/(?<=^def )test\w*/gm) ?? [];
  const called = new Set(code.match(/(?<=^ {0,4})test\w*(?=\(\)$)/gm));
  const canFail = /^\s{1,40}assert\b/m.test(code) && !/\bexcept\b|^class /m.test(code);
  return canFail && names.length > 0 && names.every((name) => called.has(name));
}
