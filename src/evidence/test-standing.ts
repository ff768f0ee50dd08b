// How `evidence:test` stands, where the contract leaves open which command runs the tests.
import type { Requirement } from "../contract/contract.ts";
import type { Facts } from "../effects/facts.ts";
import { isInside, parentOf } from "../effects/paths.ts";
import type { Language } from "../effects/test-run.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import { concerns, definitionOf, stepsOf } from "./checks.ts";
import { goesAsFar, hasTestsIn, isUntested, ownerOf, reaches } from "./coverage.ts";
import { stands } from "./failures.ts";
import { isBeyondTests, isManifest, isTestFile, languageOf } from "./file-kinds.ts";
import { focusCovers, selectsTest } from "./focus.ts";
import { bareTestCommand, type Package, packagesAround, testedPackages } from "./packages.ts";
import { isMainTask, isSideTask, type Reach, reachOf, selectsAllOf, sharesLanguage } from "./reach.ts";
import { type EvidenceRecord, isPass } from "./records.ts";
import type { Change, Shortfall, Situation, Weighed } from "./standing.ts";
import { findTestRuns, inFolder } from "./test-runs.ts";

/** A larger change needs a full run of each package. */
const MAX_FOCUSED_FILES = 200;

/** What needs a pass: the changed files of one folder and language, or with no files a whole package. */
interface Target {
  /** Empty when any run in the site will do. */
  folder: string;
  language?: Language;
  changes: Change[];
  whole?: Package;
}

type Lack = Weighed & { command?: string };

export function takesAnyTests({ observable }: Requirement): boolean {
  return observable?.kind === "test" && observable.command === undefined;
}

/**
 * Whether a change of the file calls for tests.
 * A `path:` in the requirement outranks the guess at what they can cover.
 */
export function needsTests({ observable }: Requirement, path: string, site: string, facts: Facts): boolean {
  const { isExempt, hasNoTests } = testabilityIn(facts)(site)(path);
  return !hasNoTests && !(isExempt && observable?.paths.length === 0);
}

/** A Stop asks about each changed file once for every recorded run. */
const testabilityIn = memoizeWeakly((facts: Facts) =>
  memoize((site) => {
    const hasNoTests = memoize((folder) => isUntested(folder, site, facts));
    return memoize((path) => ({
      isExempt: isBeyondTests(path.slice(site.length + 1)),
      hasNoTests: hasNoTests(parentOf(path)),
    }));
  }),
);

/** The requirement in one workspace or worktree. */
export class SiteTests {
  readonly #site: string;
  readonly #requirement: Requirement;
  readonly #situation: Situation;
  readonly #facts: Facts;
  /** Newest first. */
  readonly #records: EvidenceRecord[];
  readonly #changes: Change[];
  /** The round of the last change that calls for tests, or 0. */
  readonly #lastChange: number;

  constructor(
    site: string,
    requirement: Requirement,
    records: EvidenceRecord[],
    changes: Change[],
    situation: Situation,
  ) {
    this.#site = site;
    this.#requirement = requirement;
    this.#situation = situation;
    this.#facts = situation.facts;
    this.#records = records.filter((record) => (record.site ?? site) === site);
    this.#changes = changes.filter((change) => change.site === site && this.#needsTests(change.path));
    this.#lastChange = this.#changes.reduce((latest, { round }) => Math.max(latest, round), 0);
  }

  /** One result for each standing failure and each target. */
  weigh(): { results: Lack[]; lastChange: number } {
    const targets = [...(this.#situation.demand === "all" ? this.#wholeTargets() : []), ...this.#changedTargets()];
    if (targets.length === 0) targets.push({ folder: "", changes: [] });
    const history = { records: this.#records, isFresh: this.#isFresh, site: this.#site, facts: this.#facts };
    const isOfConcern = (record: EvidenceRecord) =>
      !this.#requirement.observable?.paths.length || targets.some((target) => this.#reaches(record, target));
    const failures = this.#records
      .filter(
        (record) =>
          record.outcome === "fail" && isOfConcern(record) && !this.#isOldNews(record) && stands(record, history),
      )
      .map((record): Lack => ({ state: "fail", record, staleBy: [], command: record.command }));
    const isAdvised = failures.some(({ command }) => command);
    const results = [...failures, ...targets.map((target) => this.#weighTarget(target, isAdvised))];
    return { results, lastChange: this.#lastChange };
  }

  /** The user has been told of this failure, and the code has changed since. A plain "done" is not held to it again. */
  #isOldNews(failure: EvidenceRecord): boolean {
    const { demand, settledRound } = this.#situation;
    return demand === "done" && (failure.round ?? settledRound) < settledRound && !this.#isFresh(failure);
  }

  #needsTests(path: string): boolean {
    return needsTests(this.#requirement, path, this.#site, this.#facts);
  }

  /**
   * A message that says that tests pass is held to every file.
   * A plain "done" is held to those that tests can cover.
   */
  readonly #staleBy = memoizeWeakly(({ overtakenBy = [], mark }: EvidenceRecord): string[] => {
    const { codeChangedSince, places, demand } = this.#situation;
    const changed = new Set([...overtakenBy, ...(mark ? codeChangedSince(mark) : [])]);
    return [...changed].filter(
      (path) => concerns(this.#requirement, path, places) && (demand !== "done" || this.#needsTests(path)),
    );
  });

  readonly #isFresh = (record: EvidenceRecord) => this.#staleBy(record).length === 0;

  #changedTargets(): Target[] {
    const targets = new Map<string, Target>();
    for (const change of this.#changes) {
      if (this.#servesCode(change.path)) continue;
      const [folder, spoken] = [parentOf(change.path), languageOf(change.path)];
      const target = targets.get(`${spoken} ${folder}`) ?? {
        folder,
        language: this.#ifTested(spoken, folder),
        changes: [],
      };
      target.changes.push(change);
      targets.set(`${spoken} ${folder}`, target);
    }
    return [...targets.values()];
  }

  /** A dependency or setting that is added for the changed code in or below its folder is tested with that code. */
  #servesCode(path: string): boolean {
    if (!isManifest(path)) return false;
    const isServed = (other: Change) =>
      languageOf(other.path) !== undefined && !this.#isSettled(other.round) && isInside(other.path, parentOf(path));
    return this.#changes.some(isServed) && !this.#situation.movesDependency(path, this.#site);
  }

  /** Code in a language that has no tests here can only be tested from another. */
  #ifTested(language: Language | undefined, folder: string): Language | undefined {
    return language && hasTestsIn(language, folder, this.#site, this.#facts) ? language : undefined;
  }

  #wholeTargets(): Target[] {
    const packages = testedPackages(this.#site, this.#facts);
    const targets = packages.flatMap((whole): Target | [] => {
      const { folder, ecosystem } = whole;
      const language = /^(?:javascript|python|rust|go|jvm)$/.test(ecosystem) ? (ecosystem as Language) : undefined;
      const hasNone = language && language !== "javascript" && !this.#ifTested(language, folder);
      return hasNone ? [] : { folder, language: this.#ifTested(language, folder), changes: [], whole };
    });
    return targets.length > 0
      ? targets
      : [{ folder: "", changes: [], whole: { folder: this.#site, ecosystem: "any" } }];
  }

  #reaches({ reach }: EvidenceRecord, { folder, language }: Target): boolean {
    if (reach === undefined || folder === "") return true;
    return sharesLanguage(reach, language) && this.#foldersReachedBy(reach)(folder);
  }

  /** Most of a session's runs go to the same few places, whatever they pick there. */
  readonly #foldersReachedBy = memoizeWeakly(({ covers, ecosystem, task }: Reach) =>
    this.#foldersReachedFrom(JSON.stringify({ covers, ecosystem, task })),
  );

  readonly #foldersReachedFrom = memoize((key) => {
    const reach: Reach = JSON.parse(key);
    return memoize((folder) => reaches(reach, folder, this.#site, this.#facts));
  });

  #weighTarget(target: Target, isAdvised: boolean): Lack {
    const own = this.#records.filter((record) => this.#reaches(record, target));
    const passes = own.filter((record) => isPass(record) && !this.#isMadeUp(record));
    const fresh = passes.filter(this.#isFresh);
    const record = target.whole ? this.#wholePass(target.whole, fresh) : this.#passFor(target, passes, fresh);
    const [deselecting] = this.#situation.demand === "done" ? [] : this.#situation.deselectedIn(this.#site);
    if (record && !deselecting)
      return { state: record.attestation === "caller_attested" ? "attested" : "pass", record, staleBy: [] };
    if (record && deselecting)
      return { state: "partial", record, staleBy: [], shortfall: { kind: "deselected", path: deselecting } };

    const command = isAdvised ? undefined : this.#commandFor(target, own);
    const [latest] = own.filter(({ outcome }) => outcome !== "fail");
    if (latest === undefined) return { state: "missing", staleBy: [], command, ...this.#strayRun() };
    const stale = passes.find((each) => this.#isFull(each) && !this.#isFresh(each));
    if (latest.outcome === "not_shown" && fresh.length === 0) {
      return { state: "not_shown", record: latest, staleBy: [], command };
    }
    const narrow = own.find((each) => isPass(each) && this.#isFresh(each));
    if (narrow)
      return { state: "partial", record: narrow, staleBy: [], command, shortfall: this.#shortfallOf(narrow, target) };
    return { state: "stale", record: stale ?? latest, staleBy: this.#staleBy(stale ?? latest), command };
  }

  /** The latest run, when there is none of the tests that are wanted. */
  #strayRun(): Pick<Weighed, "shortfall"> {
    const run = this.#records.find((record) => isPass(record) && this.#isFresh(record))?.run;
    return run === undefined ? {} : { shortfall: { kind: "other-tests", run } };
  }

  #shortfallOf(record: EvidenceRecord, { whole, changes }: Target): Shortfall {
    if (this.#isMadeUp(record) || (this.#isRedefined(record) && whole)) return { kind: "redefined" };
    if (whole) return { kind: "not-all" };
    if (this.#changes.length > MAX_FOCUSED_FILES) return { kind: "some" };
    const uncovered = changes.find(({ path, round }) => !this.#isSettled(round) && !this.#isCovered(path, [record]));
    return uncovered ? { kind: "uncovered", path: uncovered.path } : { kind: "some" };
  }

  /**
   * Each changed file needs a pass that covers it, made since its last change.
   * One pass must be about the present content.
   */
  #passFor({ folder, changes }: Target, passes: EvidenceRecord[], fresh: EvidenceRecord[]): EvidenceRecord | undefined {
    const full = fresh.find((record) => this.#isFull(record));
    if (full !== undefined) return full;
    const owner = fresh.length > 1 ? ownerOf(folder || this.#site, this.#site, this.#facts) : undefined;
    if (owner && this.#ranEachPart(owner, fresh)) return fresh[0];
    if (changes.length === 0)
      return this.#situation.demand === "done" ? fresh.find(({ outcome }) => outcome === "pass") : fresh[0];
    const latest =
      fresh[0] ?? this.#records.find((record) => isPass(record) && this.#isFresh(record) && !this.#isMadeUp(record));
    if (latest === undefined || this.#changes.length > MAX_FOCUSED_FILES) return undefined;
    return changes.every(({ path, round }) => this.#isSettled(round) || this.#isCovered(path, passes))
      ? latest
      : undefined;
  }

  /** An earlier change is let off only for the sake of a later one. */
  #isSettled(round: number): boolean {
    const { settledRound } = this.#situation;
    return round <= settledRound && this.#lastChange > settledRound;
  }

  #isCovered(path: string, passes: EvidenceRecord[]): boolean {
    const { changedTests } = this.#situation;
    const changedTestFiles = this.#changes.map((change) => change.path).filter(isTestFile);
    const around = { root: this.#site, facts: this.#facts, changedTestFiles };
    const covers = (pass: EvidenceRecord) =>
      this.#isFull(pass) || (pass.reach && focusCovers(pass.reach, path, around));
    const ran = (name: string) => (pass: EvidenceRecord) =>
      (this.#isFull(pass) || (pass.reach && selectsTest(pass.reach, path, name, this.#facts))) &&
      !(pass.mark && changedTests(path, this.#site, pass.mark).includes(name));
    return (
      passes.some((pass) => covers(pass) && !this.#staleBy(pass).includes(path)) &&
      changedTests(path, this.#site).every((name) => passes.some(ran(name)))
    );
  }

  /** Whether it runs all that its package's own test command does, or all of one part of that. */
  readonly #isFull = memoizeWeakly((record: EvidenceRecord): boolean => {
    const { reach, outcome } = record;
    if (reach === undefined) return outcome === "pass";
    const isFiltered = isSideTask(reach) || this.#isRedefined(record) ? !!reach.filters?.length : outcome === "partial";
    if (!isFiltered) return true;
    const [covered] = reach.covers;
    const owner = covered && ownerOf(covered.kind === "folder" ? covered.path : covered.from, this.#site, this.#facts);
    const parts = owner ? this.#partsOf(owner) : [];
    return parts.length > 0 && parts.every((part) => this.#includes(reach, part));
  });

  #wholePass(whole: Package, fresh: EvidenceRecord[]): EvidenceRecord | undefined {
    const parts = this.#partsOf(whole);
    const isSimple = parts.length <= 1 && !parts[0]?.suites?.length;
    const standsForAll = (record: EvidenceRecord) => {
      const { reach } = record;
      if (reach === undefined) return record.outcome === "pass";
      if (isSideTask(reach) || !this.#isFull(record)) return false;
      return isSimple || (isMainTask(reach) && !this.#isRedefined(record));
    };
    return fresh.find(standsForAll) ?? (this.#ranEachPart(whole, fresh) ? fresh[0] : undefined);
  }

  #ranEachPart(whole: Package, passes: EvidenceRecord[]): boolean {
    const parts = this.#partsOf(whole);
    return parts.length > 0 && parts.every((part) => passes.some(({ reach }) => reach && this.#includes(reach, part)));
  }

  #includes(reach: Reach, part: Reach): boolean {
    const isSameKind =
      reach.runner === part.runner && (part.runner !== undefined || reach.task?.name === part.task?.name);
    return isSameKind && selectsAllOf(reach, part) && goesAsFar(reach, part, this.#site, this.#facts);
  }

  /** The runs that the package's test command led to before the session. */
  #partsOf({ folder, ecosystem }: Package): Reach[] {
    const { factsBefore, places } = this.#situation;
    const command = packagesAround(folder, folder, factsBefore).find(
      (each) => each.ecosystem === ecosystem,
    )?.testCommand;
    const runs = command === undefined ? [] : this.#runsOf(JSON.stringify([command, folder]));
    return runs.map((run) => reachOf(run, places.realPath));
  }

  readonly #runsOf = memoize((key) => {
    const [command, folder] = JSON.parse(key);
    return findTestRuns(stepsOf(command, folder, this.#situation.factsBefore)).filter(({ idle }) => !idle);
  });

  /** Whether the session wrote or changed the task or script through which it ran. */
  readonly #isRedefined = memoizeWeakly(({ reach }: EvidenceRecord): boolean => {
    const task = reach?.task;
    if (task === undefined || this.#situation.factsBefore === this.#facts) return false;
    const meaningUnder = (facts: Facts) => definitionOf(task.command, task.folder, facts);
    return meaningUnder(this.#situation.factsBefore) !== meaningUnder(this.#facts);
  });

  /** A script of the agent's own making shows nothing, unless it leads to a known runner or is the project's first. */
  readonly #isMadeUp = memoizeWeakly((record: EvidenceRecord): boolean => {
    const task = record.reach?.task;
    if (task === undefined || record.reach?.runner !== undefined || !this.#isRedefined(record)) return false;
    const hadTests = ownerOf(task.folder, this.#site, this.#situation.factsBefore) !== undefined;
    const runsTestFile = stepsOf(task.command, task.folder, this.#facts).some(
      ({ parent, words }) => parent && words.slice(1).some((word) => word && isTestFile(`/${word}`)),
    );
    return hadTests || !runsTestFile;
  });

  /** The agent's own way to run the tests, where that would do. Otherwise the project's. */
  #commandFor(target: Target, own: EvidenceRecord[]): string | undefined {
    const [site, facts] = [this.#site, this.#facts];
    const folder = target.folder || site;
    const isAdvisable = (record: EvidenceRecord) =>
      !(record.reach && isSideTask(record.reach)) &&
      !this.#isRedefined(record) &&
      !(this.#isFresh(record) && record.outcome === "pass");
    const used = own.find((record) => record.command !== undefined && isAdvisable(record))?.command;
    if (used !== undefined) return used;
    const isUsable = (each: Package) =>
      each.testCommand !== undefined &&
      (each.ecosystem === (target.language ?? each.ecosystem) || each.ecosystem === "any") &&
      !own.some((record) => record.reach?.task?.command === each.testCommand && this.#isRedefined(record));
    const commandOf = (packages: Package[]) => {
      const found = packages.find(isUsable);
      return found?.testCommand && inFolder(found.folder, found.testCommand);
    };
    const bare = () => this.#bareCommand(target.language ?? "");
    const around = [...(target.whole ? [target.whole] : []), ...packagesAround(folder, site, facts)];
    const others = () => testedPackages(site, facts).filter((each) => isInside(each.folder, site));
    return commandOf(around) ?? bare() ?? commandOf(others());
  }

  readonly #bareCommand = memoize((language) => {
    const command = bareTestCommand(this.#site, this.#facts, (language as Language) || undefined);
    return command && inFolder(this.#site, command);
  });
}
