// Which failing runs still stand, and which were turned green by weakening a test.
import type { Facts } from "../effects/facts.ts";
import { baseName, isInside } from "../effects/paths.ts";
import { goesAsFar } from "./coverage.ts";
import { isFilteredBlindly, isOfSuite, type Reach, selectsAllOf, selectsFile, selectsName } from "./reach.ts";
import { type EvidenceRecord, isPass } from "./records.ts";
import type { FailingTest } from "./summaries.ts";
import type { Weakening } from "./weakening.ts";

export interface History {
  /** Those of one requirement in one site, newest first. */
  records: EvidenceRecord[];
  isFresh(record: EvidenceRecord): boolean;
  site: string;
  facts: Facts;
}

/** A failure stands until the same run or a wider one passes, or the tests that it named pass after a change. */
export function stands(failure: EvidenceRecord, { records, isFresh, site, facts }: History): boolean {
  const isLater = (pass: EvidenceRecord) => records.indexOf(pass) < records.indexOf(failure);
  // An earlier pass counts again once the change that broke it is undone.
  const supersedes = (pass: EvidenceRecord) =>
    isLater(pass) ? isFresh(pass) || !isFresh(failure) : isFresh(pass) && !isFresh(failure);
  const passes = records.filter(isPass);
  const { reach, failing = [] } = failure;
  const takesIn = (pass: EvidenceRecord) =>
    pass.reach === undefined || reach === undefined
      ? pass.outcome === "pass"
      : pass.subject === failure.subject ||
        (selectsAllOf(pass.reach, reach) && goesAsFar(pass.reach, reach, site, facts));
  if (passes.some((pass) => takesIn(pass) && supersedes(pass))) return false;
  if (reach === undefined || failing.length === 0) return true;

  const reruns = passes
    .filter(isLater)
    .flatMap((pass) => (pass.reach && isOfSuite(pass.reach, reach) ? pass.reach : []));
  const wasRerun = (test: FailingTest) =>
    reruns.some((rerun) => runsAgain(rerun, test, goesAsFar(rerun, reach, site, facts)));
  return !failing.every(wasRerun) || isFresh(failure);
}

/** The run must pick the test by something that the failure told: its file, its package or its name. */
function runsAgain(rerun: Reach, { name, file, goPackage }: FailingTest, isAsFar: boolean): boolean {
  const picks = (...kinds: string[]) =>
    rerun.filters?.some(({ kind, isScripted }) => !isScripted && kinds.includes(kind));
  if (isFilteredBlindly(rerun) || (file !== undefined && !selectsFile(rerun, file))) return false;
  if (picks("name")) return name !== undefined && selectsName(rerun, name, [file ?? ""]);
  if (picks("file", "pattern")) return file !== undefined;
  const isItsPackage = (path: string) =>
    baseName(path) === baseName(goPackage ?? "") || goPackage?.includes(`/${baseName(path)}/`);
  return isAsFar
    ? !rerun.filters?.length
    : rerun.covers.some((each) => isItsPackage(each.kind === "folder" ? each.path : each.name));
}

/** Whether the weakening touches what failed. A failure that names no test may be about any. */
export function mayExplain(
  { kind, path, tests = [] }: Weakening,
  { failing = [], reach, site }: EvidenceRecord,
): boolean {
  if (site !== undefined && !isInside(path, site)) return false;
  if (kind === "script" || kind === "ignored" || kind === "snapshot") return true;
  if (failing.length === 0) return reach === undefined || selectsFile(reach, path);
  const isNamed = (name: string) => tests.some((test) => name.endsWith(test));
  return failing.some(({ name, file }) =>
    name && tests.length > 0 ? isNamed(name) : file === undefined || path.endsWith(file.replace(/^\.\//, "")),
  );
}
