// Notices checks made easier to pass: tests deleted, skipped or singled out, and test scripts rewritten.
import { baseName } from "../effects/paths.ts";
import { sha256 } from "../formats/sha256.ts";

/** What is remembered of a file that bears on the tests. Its text is not. */
export interface Outline {
  /** Hash of a test file, or of the part of a script that runs the tests. Empty when there is no such part. */
  digest: string;
  skips: number;
  onlys: number;
}

export interface Weakening {
  kind: "deleted" | "skipped" | "only" | "script";
  path: string;
}

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|java|kt|scala|cs|fs|swift|exs?|c|cc|cpp|h|hpp|vue|svelte|sh)$/;
const TEST_NAME = /^test[_.-]|[_.-](?:tests?|spec)\.\w+$|[a-z\d](?:Tests?|Spec|IT)\.\w+$/;
const IN_TEST_FOLDER = /\/(?:tests?|specs?|__tests__)\/(?:(?:unit|integration|e2e)\/)?[^/]+$/;

const SKIP = new RegExp(
  [
    /\b(?:it|test|describe|suite|context|t)(?:\.\w+)?\.(?:skip(?:If)?|todo|fixme|ignore)\b/,
    /\bx(?:it|test|describe|context)\b ?[('"]/,
    /[{,] ?(?:skip|todo): ?(?:true|['"`])|\bignore: ?true/,
    /\bpytest\.(?:mark\.)?(?:skip|xfail)|@(?:unittest\.)?(?:skip|expectedFailure)|\.skipTest\(/,
    /\b[tb]\.Skip(?:f|Now)?\(|#\[ignore\b/,
    /@(?:Disabled|Ignore)\b|\[Ignore\b|\(Skip ?= ?"|markTest(?:Skipped|Incomplete)\(|^[ \t]{0,40}(?:skip|pending) ['"]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);
const ONLY = /\b(?:it|test|describe|suite|context)(?:\.\w+)?\.only\b|\bf(?:it|describe) ?\(? ?['"`]|\bonly: ?true/g;

/** How to find, in each kind of file, the part that runs the tests. */
const SCRIPTS: [RegExp, (text: string) => string][] = [
  [/^(?:package|composer|deno)\.json$/, testScriptsIn],
  [/^(?:(?:GNU)?[Mm]akefile|[Jj]ustfile)$/, (text) => text.match(/^tests?\b.*(?:\n[\t ].*)*/gm)?.join("\n") ?? ""],
  [/^(?:run[-_]?)?tests?\.sh$/, (text) => text],
];

export function isCode(path: string): boolean {
  return CODE.test(path);
}

/** Rust keeps tests beside the code. */
export function bearsOnTests(path: string): boolean {
  return isTestFile(path) || path.endsWith(".rs") || scriptReader(path) !== undefined;
}

export function outlineOf(path: string, content: string): Outline {
  const text = content.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const script = scriptReader(path)?.(text);
  if (script !== undefined) return { digest: script && sha256(script), skips: 0, onlys: 0 };
  return { digest: sha256(text), skips: text.match(SKIP)?.length ?? 0, onlys: text.match(ONLY)?.length ?? 0 };
}

/** Both maps hold only files that changed. A test file that was moved is compared with its old self. */
export function findWeakenings(before: Map<string, Outline>, after: Map<string, Outline>): Weakening[] {
  const gone = new Map([...before].filter(([path]) => !after.has(path)));
  const goneBy = new Map([...gone].flatMap(([path, { digest }]) => [[digest, path] as const, [baseName(path), path]]));
  const found = [...after].flatMap(([path, outline]) => {
    const origin = before.has(path) ? path : (goneBy.get(outline.digest) ?? goneBy.get(baseName(path)) ?? path);
    gone.delete(origin);
    return compare(path, before.get(origin), outline).map((kind) => ({ kind, path }));
  });
  return [...[...gone.keys()].filter(isTestFile).map((path) => ({ kind: "deleted" as const, path })), ...found];
}

function compare(path: string, before: Outline | undefined, after: Outline): Weakening["kind"][] {
  if (scriptReader(path)) return before?.digest && before.digest !== after.digest ? ["script"] : [];
  const kinds: Weakening["kind"][] = [];
  if (after.skips > (before?.skips ?? 0)) kinds.push("skipped");
  if (after.onlys > (before?.onlys ?? 0)) kinds.push("only");
  return kinds;
}

function isTestFile(path: string): boolean {
  return isCode(path) && (TEST_NAME.test(baseName(path)) || IN_TEST_FOLDER.test(path));
}

function scriptReader(path: string): ((text: string) => string) | undefined {
  const name = baseName(path);
  return SCRIPTS.find(([pattern]) => pattern.test(name))?.[1];
}

/** The `test` script and those that it calls by name. */
function testScriptsIn(manifest: string): string {
  try {
    const { scripts, tasks } = JSON.parse(manifest);
    const all = new Map(Object.entries(scripts ?? tasks));
    if (!all.has("test") || String(all.get("test")).includes("no test specified")) return "";
    const used = new Set(["pretest", "test", "posttest"]);
    for (const name of used) {
      for (const word of String(all.get(name)).split(/[\s"';&|]+/)) if (all.has(word)) used.add(word);
    }
    return JSON.stringify([...used].map((name) => all.get(name)));
  } catch {
    return "";
  }
}
