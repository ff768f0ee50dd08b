// What is remembered of a file in order to compare it with a later version: its code, its tests and what it selects.

import { baseName } from "../effects/paths.ts";
import { isTestTask } from "../effects/table/test-runs.ts";
import { anyOf, anyWord, either, inOrder, withFlags } from "../formats/patterns.ts";
import { sha256 } from "../formats/sha256.ts";
import { isGenerated, isTestFile } from "./file-kinds.ts";
import {
  essentialTokens,
  holdsVersion,
  isReadable,
  tokenPattern,
  withoutComments,
  withoutStrings,
  withoutVersion,
} from "./source-text.ts";

/** It holds hashes, the names of tests and tasks, and a runner's patterns, but no code. */
export interface Outline {
  /** Hash of the file, or of the part of a script that runs the tests. Empty when there is no such part. */
  digest: string;
  skips: number;
  onlys: number;
  /** Hash of what is left without comments and layout. */
  code?: string;
  /** Its first lines say that a tool writes it. */
  isGenerated?: true;
  /** The one without a name stands for all that lies outside the tests. */
  tests?: OutlinedTest[];
  /** The names of the suites, classes and modules that hold the tests. */
  groups?: string[];
  /** The hash of each task of a launcher's file, by name. */
  tasks?: Record<string, string>;
  /** What a runner's configuration looks for and leaves out. */
  selection?: { includes: string[]; excludes: string[] };
  /** The hash of each stored result, by the hash of its name. */
  snapshots?: Record<string, string>;
}

export interface OutlinedTest {
  name: string;
  digest: string;
  /**
   * Each is `SHAPE:VALUES`: the hashes of the assertion less its expected values, and of those values.
   * `:loose` follows where it accepts a range of values.
   */
  assertions: string[];
}

/** A larger file is compared only as a whole. */
const MAX_CHARACTERS = 1 << 19;

const everywhere = withFlags("gm");

const SKIP = everywhere.anyOf(
  /\b(?:it|test|describe|suite|context|t)(?:\.\w+)?\.(?:skip(?:If)?|todo|fixme|ignore|failing|fails)\b/,
  /\bx(?:it|test|describe|context)\b ?[('"]/,
  /[{,] ?(?:skip|todo): ?(?:true|['"`])|\bignore: ?true/,
  /\bpytest\.(?:mark\.)?(?:skip|xfail)|@(?:unittest\.)?(?:skip|expectedFailure)|\.skipTest\(/,
  /\b[tb]\.Skip(?:f|Now)?\(|^\/\/go:build ignore|#\[ignore\b/,
  /@(?:Disabled|Ignore)\b|\[Ignore\b|\(Skip ?= ?"|markTest(?:Skipped|Incomplete)\(|^[ \t]{0,40}(?:skip|pending) ['"]/,
  // A test that returns at once.
  /(?:\bdef test|\bfunc Test|#\[test\]\s{1,40}fn |\bit\(|\btest\().{0,300}[:{]\n[ \t]{1,40}return;?$/,
);
const ONLY = /\b(?:it|test|describe|suite|context)(?:\.\w+)?\.only\b|\bf(?:it|describe) ?\(? ?['"`]|\bonly: ?true/g;

/** The last group that matches holds the name. */
const TEST = everywhere.anyOf(
  /(?<![\w$"'`]|(?<!Deno|\bt)\.)[xf]?(?:it|test)(?:\.\w+){0,2}(?:\(\s{0,40}| )(["'`])(.{1,300}?)\1/,
  /\b(?:def|func|function) ((?:test|Test(?!Main\b)|Example|Fuzz)\w*)\(/,
  inOrder(
    // The marks of a test in Rust, JUnit and .NET.
    /#\[(?:\w+::)?(?:rs)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test)\b/,
    /[^{}]{0,400}?(?:fn|void|fun|Task) (\w+)/,
  ),
);
const GROUP = /\b(?:describe|suite|context)(?:\.\w+)?\(\s{0,40}["'`]([^"'`\n]{1,200})|^\s{0,40}(?:class|mod) (\w+)/gm;

const ASSERTING_CALL = either(/expect|(?:self\.|\$this->|debug_)?assert\w*|XCTAssert\w*|Assert|pytest\.raises/);
const ASSERTION = everywhere.anyOf(
  // Not `import assert from` or `assert = require(…)`.
  String.raw`(?<![\w$.])${ASSERTING_CALL}(?=[ (.!])(?! from|.?=)`,
  /\brequire(?=\.[A-Z])|\bt\.(?:assert|is|deepEqual|equal|same|throws)\b/,
  // Go states the opposite as a condition, and often names the expected value first.
  /\bif (?=.{1,300}\{\n\s{0,80}[tb]\.(?:Error|Fatal))|\b(?:want|expected)\w*(?= ?:?= |: )/,
);
/** A block whose failures are caught and dropped asserts nothing. */
const SWALLOWED = everywhere.anyOf(
  /\btry ?\{(?:[^{}]|\{[^{}]{0,300}\}){0,1000}\}\s{0,40}catch ?(?:\(\w{1,40}\) ?)?\{\s{0,80}\}/,
  /\btry:\n(?:(?! {0,40}except\b).{0,300}\n){1,10} {1,40}except(?: AssertionError| Exception)?:\s{1,80}pass$/,
);
/** These hold for nearly any value, so one that replaces another leaves an assertion fewer. */
const TRIVIAL = /^(?:expect\(true\)|assert(?:\.ok|True|!)?\(?[Tt]rue\)?$)|\.toBe(?:Defined|Truthy)\(\)$|isnotNone$/;
/** Tried on an assertion's tokens, with a space between them and its strings left out. */
const LOOSE = anyOf(
  anyWord(
    /toBe(?:Greater|Less|Instance|Type)\w*|toContain\w*|toMatch|toMatchObject|not \. to\w*/,
    "assert_ne|is_(?:ok|some)|contains|includes|isinstance",
  ),
  /^(?:self \. )?assert(?: \. )?(?:Greater|Less|In\b|[Nn]ot\w*Equal|match)/,
  // `assert count > 0`
  /^assert\b.*(?<![=-]) (?:[<>]|! =|in) /,
);
const LITERAL = /^(?:["'`\d]|\/.|(?:[Tt]rue|[Ff]alse|null|nil|None|undefined)$)/;
/** Calls that only wrap a value. The arguments of any other are the test's inputs. */
const WRAPS_VALUE = /^(?:Some|Ok|Err|approx|\w+Containing|Decimal|from|!|assert|and|or|not|in|if)$/;
/** These take one value, so a second argument is a message. */
const TAKES_ONE_VALUE = /^(?:assert!?|.*(?:\.ok|True|False|Error|Nil|Null|Empty))$/;

/** How to find the tasks in each kind of file. */
const TASK_FILES: [RegExp, (text: string) => [name: string, code: string][]][] = [
  [/^(?:package|composer|deno)\.json$/, scriptsIn],
  [/^(?:(?:GNU)?[Mm]akefile|[Jj]ustfile)$/, (text) => namedIn(text, /^([\w-]+)[^\n=:]*:(?!=).*(?:\n[\t ].*)*/gm)],
  [/^\.?mise\.toml$/, (text) => namedIn(text, /^\[tasks\."?([\w:-]+)"?\](?:\n(?!\[).*)*/gm)],
  [/^(?:run[-_]?)?tests?\.sh$/, (text) => [["test", text]]],
];

const LIST = String.raw`["']?\s*(?:[:=]|\+=|\.(?:append|extend)\()\s*(\[[^\]]{0,4000}\]|.*(?:\n[ \t]+[^\s=:]+$)*)`;
const setting = (keys: string) => new RegExp(String.raw`(?<![\w-])(?:${keys})${LIST}`, "gm");

/** For each kind of configuration, the settings that say where tests are, and those that leave some out. */
const CONFIGURATIONS: [RegExp, includes: RegExp | undefined, excludes: RegExp][] = [
  [
    /^(?:(?:jest|playwright)\.config\.\w+|package\.json|bunfig\.toml)$/,
    setting("testMatch|testDir|roots|root"),
    setting("(?:test|module)PathIgnorePatterns|pathIgnorePatterns|testIgnore|testNamePattern|grep|grepInvert"),
  ],
  [/^vite(?:st)?\.config\.\w+$/, setting("include"), setting("exclude|testNamePattern")],
  [/^\.mocharc\b/, setting("spec"), setting("ignore|exclude|f?grep")],
  [
    /^(?:\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py)$/,
    setting("testpaths|python_files"),
    everywhere.anyOf(
      setting("norecursedirs|collect_ignore(?:_glob)?"),
      /(?<=addopts[\s\S]{0,500})(?<![\w-])(?:-[km]|--ignore(?:-glob)?|--deselect)(?:[= ]|", ?")(\\?["'][^"'\n]*|\S+)/,
      /\b(pytest_(?:ignore_collect|deselected))\b/,
    ),
  ],
  [/^(?:Cargo|nextest)\.toml$/, undefined, /^((?:auto|doc)?tests? ?= ?false|default-filter.*)/gm],
  [
    /^(?:pom\.xml|maven\.config)$/,
    undefined,
    /(skipTests|maven\.test\.skip|testFailureIgnore)(?!>false)|<exclude>(.*Test.*)</g,
  ],
  [/^build\.gradle(?:\.kts)?$/, undefined, /\b((?:excludeTestsMatching|excludeTags|ignoreFailures)\b.*)/g],
  [/^\.rspec$/, undefined, /--(?:tag|exclude-pattern)[= ](\S+)/g],
];
/** Blocks whose `include` and `exclude` are about something else. */
const OTHER_BLOCKS = /\b(?:coverage|optimizeDeps|deps|typecheck)\s?:\s?\{(?:[^{}]|\{[^{}]{0,500}\}){0,3000}\}/g;

const SNAPSHOT_FILE = /\.(?:snap|snapshot|ambr|golden)$|\/__snapshots__\//;
const SNAPSHOT_NAME = /^(?=exports\[`|# name: )/m;

const short = (text: string) => sha256(text).slice(0, 10);
const entryFor = <Row extends [RegExp, ...unknown[]]>(table: Row[], path: string) =>
  table.find(([pattern]) => pattern.test(baseName(path)));

/** Rust keeps tests beside the code. */
export function holdsTests(path: string): boolean {
  return (isTestFile(path) && !definesTasks(path)) || path.endsWith(".rs");
}

export function definesTasks(path: string): boolean {
  return entryFor(TASK_FILES, path) !== undefined;
}

export function bearsOnTests(path: string): boolean {
  return holdsTests(path) || definesTasks(path) || SNAPSHOT_FILE.test(path) || !!entryFor(CONFIGURATIONS, path);
}

export function hasOutline(path: string): boolean {
  return isReadable(path) || holdsVersion(path) || bearsOnTests(path);
}

export function outlineOf(path: string, content: string): Outline {
  const text = content.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const isSmall = text.length <= MAX_CHARACTERS;
  const code = isSmall ? withoutComments(path, text) : text;
  const bare = !holdsTests(path) ? "" : isSmall ? withoutStrings(path, code) : code;
  const count = (pattern: RegExp) => bare.match(pattern)?.length ?? 0;
  const outline: Outline = { digest: sha256(text), skips: count(SKIP), onlys: count(ONLY) };
  if (/@generated\b|Code generated .* DO NOT EDIT|\b[Aa]uto-?generated\b/.test(text.slice(0, 500))) {
    outline.isGenerated = true;
  }
  if (SNAPSHOT_FILE.test(path)) outline.snapshots = snapshotsIn(text);
  if (!isSmall) return outline;
  if (isReadable(path)) outline.code = short(essentialTokens(path, code).join(" "));
  if (holdsVersion(path)) outline.code = short(withoutVersion(path, text));
  if (holdsTests(path)) Object.assign(outline, { tests: testsIn(path, code), groups: namesIn(code, GROUP) });
  return { ...outline, ...tasksIn(path, text), selection: selectionIn(path, code) };
}

function namesIn(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match.findLast((group) => group !== undefined) ?? "");
}

function testsIn(path: string, code: string): OutlinedTest[] {
  const starts = [...code.matchAll(TEST)];
  const describe = (name: string, body: string) => {
    return {
      name,
      digest: short(essentialTokens(path, body).join(" ")),
      assertions: assertionsIn(path, body.replace(SWALLOWED, "")),
    };
  };
  const outside = [code.slice(0, starts[0]?.index)];
  const tests = starts.map((start, at) => {
    const following = code.slice(start.index + start[0].length, starts[at + 1]?.index);
    const line =
      code
        .slice(Math.max(start.index - 200, 0), start.index)
        .split("\n")
        .at(-1) ?? "";
    const end = endOfBlock(following, line.search(/\S|$/));
    outside.push(following.slice(end));
    return describe(start.findLast((group) => group !== undefined) ?? "", following.slice(0, end));
  });
  // Rust's other code is the product's, and its assertions are no test's.
  return isTestFile(path) ? [describe("", outside.join("\n")), ...tests] : tests;
}

/** A block ends before the first line that is indented no more than its start, and closes no bracket. */
function endOfBlock(text: string, indentation: number): number {
  return text.search(new RegExp(`\\n[ \\t]{0,${indentation}}[^\\s)\\]{}]|\\n[ \\t]{0,${indentation}}\\}[);]*\\n|$`));
}

function assertionsIn(path: string, code: string): string[] {
  const [starts, tokens] = [new RegExp(ASSERTION), tokenPattern(path)];
  const found: string[] = [];
  for (let start = starts.exec(code); start; start = starts.exec(code)) {
    const end = endOfStatement(code, start.index, tokens);
    starts.lastIndex = Math.max(end, starts.lastIndex);
    const statement = essentialTokens(path, code.slice(start.index, end));
    if (!TRIVIAL.test(statement.join(""))) found.push(hashAssertion(withoutMessage(statement)));
  }
  return found;
}

function endOfStatement(code: string, start: number, tokens: RegExp): number {
  const isCondition = code.startsWith("if ", start);
  let depth = 0;
  tokens.lastIndex = start;
  for (let token = tokens.exec(code); token; token = tokens.exec(code)) {
    const [text] = token;
    const endsLine = text.startsWith("\n") && code[tokens.lastIndex] !== ".";
    if (isCondition ? endsLine : depth === 0 && (endsLine || /^[;)\]}]$/.test(text))) return token.index;
    if (/^[([{]$/.test(text)) depth++;
    if (/^[)\]}]$/.test(text)) depth--;
  }
  return code.length;
}

/** Drops the last argument where it is the text to show on failure. */
function withoutMessage(tokens: string[]): string[] {
  const open = tokens.indexOf("(");
  const isBare = tokens[0] === "assert" && !/^[(.!]$/.test(tokens[1] ?? "");
  const commas: number[] = [];
  let depth = isBare ? 1 : 0;
  for (const [at, token] of tokens.entries()) {
    if (/^[([{]$/.test(token)) depth++;
    else if (/^[)\]}]$/.test(token)) depth--;
    else if (token === "," && depth === 1 && tokens[at - 1] !== "t") commas.push(at);
  }
  const message = commas[isBare || TAKES_ONE_VALUE.test(tokens.slice(0, open).join("")) ? 0 : 1];
  return message === undefined ? tokens : [...tokens.slice(0, message), ...(isBare ? [] : [")"])];
}

function hashAssertion(tokens: string[]): string {
  const isCall = tokens.includes("(") && /^[(.!]$/.test(tokens[1] ?? "");
  /** For each bracket that is open, whether it holds inputs. */
  const open: boolean[] = [];
  const values: string[] = [];
  const shape = tokens.flatMap((token, at) => {
    const previous = tokens[at - 1] ?? "";
    const follows = /[\w)\]]$/.test(previous) && !WRAPS_VALUE.test(previous);
    if (/^[([{]$/.test(token)) open.push(token !== "{" && follows && (open.length > 0 || !isCall));
    if (/^[)\]}]$/.test(token)) open.pop();
    const isPartOfNumber = /^[-.]$/.test(token) && /^\d/.test(tokens[at + 1] ?? "");
    if ((!LITERAL.test(token) && !isPartOfNumber) || open.includes(true)) return token;
    values.push(token);
    return [];
  });
  const code = shape.filter((token) => !/^["'`]/.test(token)).join(" ");
  const isLoose = tokens[0] !== "if" && !code.includes("= =") && LOOSE.test(code);
  return `${short(shape.join(" "))}:${short(values.join(" "))}${isLoose ? ":loose" : ""}`;
}

function namedIn(text: string, pattern: RegExp): [string, string][] {
  return [...text.matchAll(pattern)].map(([code, name = ""]) => [name, code]);
}

function scriptsIn(manifest: string): [string, string][] {
  try {
    const { scripts, tasks } = JSON.parse(manifest);
    const all = Object.entries(scripts ?? tasks).map(([name, code]): [string, string] => [name, String(code)]);
    return all.filter(([, code]) => !code.includes("no test specified"));
  } catch {
    return [];
  }
}

/** The digest is of the `test` task and of those that it names. */
function tasksIn(path: string, text: string): Partial<Outline> {
  const read = entryFor(TASK_FILES, path)?.[1];
  if (read === undefined) return {};
  const all = new Map(read(text));
  const isManifest = path.endsWith(".json");
  const used = new Set(all.has("test") ? ["pretest", "test", "posttest"] : []);
  for (const name of used) {
    for (const word of all.get(name)?.split(/[\s"';&|]+/) ?? [])
      if (all.has(word) && (isManifest || isTestTask(word))) used.add(word);
  }
  const digest = used.size === 0 ? "" : sha256(JSON.stringify([...used].map((name) => all.get(name))));
  return { digest, tasks: Object.fromEntries([...all].map(([name, code]) => [name, short(code)])) };
}

function selectionIn(path: string, text: string): Outline["selection"] {
  const [, includes, excludes] = entryFor(CONFIGURATIONS, path) ?? [];
  if (excludes === undefined) return undefined;
  const relevant = text.replace(OTHER_BLOCKS, "").replace(/^[ \t]*[#;].*/gm, "");
  const patterns = (settings?: RegExp) =>
    (settings ? namesIn(relevant, settings) : []).flatMap((list) => list.match(/[^\s"'`,[\]()]+/g) ?? []);
  const isUsual = (pattern: string) =>
    /^\.{3}|^\W*$|worktrees/.test(pattern) || pattern.split(/[/\\*]+/).some(isGenerated);
  return { includes: patterns(includes), excludes: patterns(excludes).filter((pattern) => !isUsual(pattern)) };
}

function snapshotsIn(text: string): Record<string, string> {
  const entries = text.split(SNAPSHOT_NAME);
  // insta's header names the line that made the snapshot, which moves.
  if (entries.length === 1) return { "": short(text.replace(/^assertion_line: .*\n/m, "")) };
  return Object.fromEntries(
    entries.slice(1).map((entry) => [short(entry.split(/\] = |\n/, 1).join()), short(entry.trim())]),
  );
}
