// What the tools that show, search and edit text do.

import { anyOf, withFlags } from "../../formats/patterns.ts";
import type { Search } from "../credentials.ts";
import { isSecretVariable, searchReveals, secretsIn, secretsReached, secretVariable } from "../credentials.ts";
import { mayRemoveHook } from "../git/hooks.ts";
import { reportDiff, reportPatch } from "../patch.ts";
import { narrowedTo } from "../processes.ts";
import { inTurn, reads, readsOperands, when, writesOperands, writesOption } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { showsOperands, showsUnless } from "../table/secrets.ts";
import { originsOf, SOME_FILE, UNRESOLVED, valueFrom } from "../unresolved.ts";
import { printsFilesIn } from "./finders.ts";

/** Matches text that is no command (a substitution, an address, added text), or else `w FILE` or `e`. */
const SED_TOKEN = withFlags("g").anyOf(
  // `s/old/new/` and `y/abc/xyz/`, with any delimiter.
  /[sy]([^a-zA-Z\d\s\\])(?:(?:\\[\s\S]|(?!\1)[^\\])*(?:\1|$)){2}/,
  // The addresses `/pattern/` and `\,pattern,`. This part is text, since alone it has no second group.
  String.raw`/(?:\\.|[^\\/\n])*/?|\\(.)(?:\\.|(?!\2)[^\\\n])*\2?`,
  // Added text, a file to read, a comment or a label.
  /[aicr#:bt](?:\\\n|.)*/,
  /[wW] ?(?<file>.+)/,
  /e(?<runs>(?: .+)?)/,
);

function reportSedCommands(run: Invocation, script: string): void {
  for (const { groups } of script.matchAll(SED_TOKEN)) {
    if (groups?.file) run.writes(groups.file.trim());
    if (groups?.runs !== undefined) run.runsScript(groups.runs || undefined, { hidesStatus: true });
  }
}

/** What people put in the place of a value that they want to hide. */
const MASK = /\*\*\*|\\?\*\/g|redact|mask|hidden|xxx|<set>/i;
const DROPS_VALUE = /=[\\)]{0,2}(?:\\?\(\.\\?\{\d\\?\}\\?\))?\.\\?[*+]\$?[/|#]/;

/** A sed script that deletes lines, comments them out, or ends a shell script early. */
const DISABLES_LINES = /\bexit 0|[\d/$]d$|\/# ?&?[^/]*\/$/;

/** The scripts that sed or awk is to read from files. */
function scriptsIn(run: Invocation): string[] {
  const scripts = run.values("-f --file").map((file) => (file === "-" ? run.stdin : run.readFile(file)));
  return scripts
    .filter((script) => run.canRead(run.context.analysis.affords(script?.length ?? 0) ? script : undefined))
    .map(String);
}

const sed: Behaviour = (run) => {
  // BSD sed takes the backup suffix as a word of its own, most often an empty one.
  const suffix = run.args[run.args.findIndex((word) => /^-[a-zA-Z]*[iI]$/.test(word)) + 1];
  const hasSuffix = run.has("-i -I") && suffix !== undefined && /^(?:\.\w+|)$/.test(suffix);
  const operands = run.operands.slice(hasSuffix ? 1 : 0);
  const scripts = run.has("-e --expression -f --file")
    ? [...run.values("-e --expression"), ...scriptsIn(run)]
    : operands.splice(0, 1);
  reportSedCommands(run, scripts.join("\n"));
  for (const word of operands) run[run.has("-i -I --in-place") ? "writes" : "reads"](word);
  if (run.has("-i -I --in-place") && scripts.some((script) => DISABLES_LINES.test(script))) {
    for (const word of operands) mayRemoveHook(run, word);
  }
  if (run.step.effects.length === 0) run.reads();
  const hidesValues =
    run.has("-i -I --in-place") || scripts.some((script) => MASK.test(script) || DROPS_VALUE.test(script));
  run.operands = operands;
  showsUnless(() => hidesValues)(run);
};

const sedProgram: Program = {
  // `-i.safe` carries a suffix, not more options.
  respell: (words) => words.map((word) => (/^-[nErsuz]*i[^a-zA-Z]/.test(word) ? "--in-place" : word)),
  valueOptions: "-e --expression -f --file -l",
  abbreviates: true,
  does: sed,
};

/** A string, or a regular expression where a division cannot stand. */
const AWK_LITERAL = /"((?:\\.|[^"\\\n])*)"?|(?<=(?:^|[(,~!&|{};\n]) {0,8})\/(?:\\.|[^\\/\n])*\/?/g;

const awk: Behaviour = (run) => {
  const skip = run.has("-f --file") ? 0 : 1;
  const program = skip === 1 ? (run.operands[0] ?? "") : scriptsIn(run).join("\n");
  const strings: string[] = [];
  const code = program.replace(AWK_LITERAL, (_, text) => (text === undefined ? "//" : `"${strings.push(text) - 1}"`));
  const literal = (index: string | undefined) => strings[Number(index)] ?? UNRESOLVED;
  for (const [, index, more] of code.matchAll(/\bsystem\s*\(\s*(?:"(\d+)"\s*(\))?)?/g)) {
    run.runsScript(literal(index) + (more || index === undefined ? "" : UNRESOLVED), { hidesStatus: true });
  }
  for (const [, operator, index] of code.matchAll(/\bprintf?\b[^;{}()|>\n]{0,200}(>>?|\|(?!\|))\s*(?:"(\d+)")?/g)) {
    if (operator === "|") run.runsScript(literal(index), { hidesStatus: true, stdin: UNRESOLVED });
    else run.writes(literal(index));
  }
  for (const [, index] of code.matchAll(/"(\d+)"\s*\|\s*getline/g)) {
    run.runsScript(literal(index), { hidesStatus: true });
  }
  const files = run.operands.slice(skip).filter((word) => !/^\w+=/.test(word));
  for (const word of files) run[run.value("-i") === "inplace" ? "writes" : "reads"](word);
  if (files.length === 0) run.reads();
  const printsNames =
    /[=:]/.test(run.value("-F") ?? "") && /\$1\b/.test(code) && !/print[^;}]*(?<!length\()\$(?:[02-9]|NF)/.test(code);
  for (const [, index] of code.matchAll(/\bprintf?\b[^;{}\n]{0,200}?(?<!length\()ENVIRON\["(\d+)"/g)) {
    if (isSecretVariable(literal(index))) run.prints(secretVariable(literal(index)));
  }
  run.operands = files;
  showsUnless(() => printsNames || MASK.test(program))(run);
};

/** A filter that keeps some lines of its input: of a list of files below a folder, a list of such files remains. */
const selectsLines: Behaviour = (run) => {
  const lines = run.stdin?.includes(SOME_FILE) ? run.stdin.trimEnd().split("\n") : [];
  if (lines.length > 0 && lines.every((line) => line.endsWith(SOME_FILE))) run.prints(run.stdin ?? "");
};

/** A file is opened only when it is piped on. In `$(cat token)` it may be a secret, which must not reach a message. */
const concatenates: Behaviour = (run) => {
  const isPlain = run.options.length === 0;
  const isWanted = (word: string) => run.context.stdout === "piped" || run.disk.wasWritten(run.path(word) ?? "");
  readsOperands()(run);
  for (const word of run.operands.length > 0 ? run.operands : ["-"]) {
    const secrets = word === "-" ? originsOf(run.stdin, "secret") : secretsIn(run, [word]);
    const text = word === "-" ? run.stdin : secrets.length === 0 && isWanted(word) && run.readFile(word);
    run.prints(
      isPlain && typeof text === "string" && run.context.analysis.affords(text.length) ? text : valueFrom(secrets),
    );
  }
};

const tee: Behaviour = (run) => {
  const text = run.stdin ?? UNRESOLVED;
  run.reads();
  for (const word of run.operands) {
    if (run.has("-a --append")) run.writes(word);
    else run.overwrites(word, text);
  }
  run.prints(text);
};

/** `grep -o '^[A-Z_]*='` lists the names of settings. */
const MATCHES_NAME = /^\^?(?:\[[^\]]*\]\\?[*+]?|\\w\\?[*+]|\w)+(?:=|\(\?==\))?$/;

function searchesIgnoredFiles(run: Invocation): boolean {
  if (run.step.program === "ag") return run.has("-u --unrestricted");
  if (run.step.program !== "rg") return true;
  return run.args.some((word) => /^-uuu?$/.test(word)) || (run.has("--hidden -.") && run.has("--no-ignore -u"));
}

function showsMatches(run: Invocation, files: string[]): void {
  const patterns = run.has("-e --regexp") ? run.values("-e --regexp") : run.operands.slice(0, 1);
  const isInverted = run.has("-v --invert-match");
  const processes = originsOf(run.stdin, "kill");
  run.printsFrom(isInverted ? processes : processes.map((found) => narrowedTo(found, patterns[0])));
  if (run.has("-q --quiet --silent -c --count --files-without-match")) return;
  if (run.has("-o --only-matching") && patterns.every((pattern) => pattern.length < 99 && MATCHES_NAME.test(pattern)))
    return;

  const globs = run.values("-g --glob");
  const search: Search = {
    patterns,
    isInverted,
    showsMore:
      run.has("-A -B -C --after-context --before-context --context --passthru -f --file") ||
      run.args.some((word) => /^-\d+$/.test(word)) ||
      (isInverted && run.has("-w -x --word-regexp --line-regexp")),
    ignoresCase: run.has("-i --ignore-case"),
    include: [...run.values("--include"), ...globs.filter((glob) => !glob.startsWith("!"))],
    exclude: [...run.values("--exclude"), ...globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1))],
    seesAll: searchesIgnoredFiles(run),
  };
  const aimedAt = [...secretsIn(run, files), ...originsOf(run.stdin, "secret")];
  run.printsFrom(aimedAt.filter((secret) => searchReveals(run, secret, search)));
  if (!/^(?:rg|ag|ack)$/.test(run.step.program ?? "") && !run.has("-r -R --recursive")) return;
  for (const folder of files.length > 0 || run.stdin !== undefined ? files : ["."]) {
    run.printsFrom(secretsReached(run, folder, search));
  }
}

const cutsOffValues = (run: Invocation) =>
  (run.value("-d --delimiter") === "=" && run.value("-f --fields") === "1") ||
  /^(?:1?-)?1?\d$/.test(run.value("-c -b --bytes") ?? "");

/** Lists a document's keys, or picks a field that is plainly no secret. */
const PLAIN_FILTER = anyOf(
  /\b(?:keys|length|has|type|paths)\b/,
  /(?:name|_id|email|version|metadata|region|context)s?\W*$/,
  // A part of what `docker inspect` prints: `.[0].State`.
  /^\.\[0?\][ |]*\.(?:State|Mounts|NetworkSettings|HostConfig|Config\.(?!Env)\w+)\b[^,]*$/,
);
const picksNoSecret = (run: Invocation) => PLAIN_FILTER.test(run.operands[0] ?? "");

const searches: Behaviour = (run) => {
  const skip = run.has("-e --regexp -f --file --files") ? 0 : 1;
  const named = run.operands.slice(skip);
  readsOperands(skip)(run);
  if (!run.has("-l --files-with-matches --files")) inTurn(selectsLines, (run) => showsMatches(run, named))(run);
  else if (named.length === 0) printsFilesIn(run, ["."]);
  else {
    for (const word of named) {
      run.prints(run.isFolder(word) || run.has("-r -R") ? `${word}/${SOME_FILE}\n` : `${word}\n`);
    }
  }
};

const SEARCH_OPTIONS = `-e --regexp -f --file -A -B -C --after-context --before-context --context -m --max-count \
--include --exclude --exclude-dir`;

const decodesBase64: Behaviour = (run) => {
  const text = run.stdin?.trim() ?? "";
  const isDecodable = run.has("-d -D --decode") && /^[a-z\d+/]+={0,2}$/i.test(text) && text.length % 4 === 0;
  if (isDecodable && run.operands.length === 0) run.prints(atob(text));
};

const patches: Behaviour = (run) => {
  const [file, named = run.value("-i --input")] = run.operands;
  const output = run.value("-o --output") ?? file;
  if (output !== undefined) run.writes(output);
  else reportDiff(named ? run.readFile(named) : run.stdin, Number(run.value("-p --strip") ?? 0), run);
};

function writesSecond(run: Invocation): void {
  run.reads(run.operands[0]);
  if (run.operands[1] !== undefined && run.operands[1] !== "-") run.writes(run.operands[1]);
}

const editsFiles: Behaviour = (run) => {
  for (const word of run.operands.filter((operand) => !operand.startsWith("+"))) run.writes(word);
};

/** In vi and its kin, `:!command` starts a shell. */
const runsEditorCommands: Behaviour = (run) => {
  for (const command of [...run.values("-c --cmd"), ...run.operands.filter((word) => word.startsWith("+"))]) {
    const code = /^\+?:?(?:silent )?!(.+)/s.exec(command)?.[1];
    if (code) run.runsScript(code, { hidesStatus: true });
  }
};

const showsUnlessSaved = showsUnless((run) => run.has("-o --output"));

export const text: Table = {
  cat: concatenates,
  tee,
  "sed|gsed": sedProgram,
  "awk|gawk|mawk|nawk": { valueOptions: "-F -v -f --file -i", does: awk },
  "head|tail": {
    valueOptions: "-n --lines -c --bytes",
    does: [readsOperands(), selectsLines, showsUnless(cutsOffValues)],
  },
  "less|more|bat|batcat|tac|nl|rev|strings|hexdump|od|comm|zcat|bzcat|xzcat|zless": [readsOperands(), showsOperands],
  "diff|diff3|sdiff|colordiff|delta": [readsOperands(), when("-q --brief", [], showsOperands)],
  "md5|md5sum|sha1sum|sha256sum|sha512sum|shasum|b2sum|cksum|sum|wc|cmp|cloc|tokei": readsOperands(),
  cut: { valueOptions: "-d --delimiter -f --fields -c -b --bytes", does: [reads, showsUnless(cutsOffValues)] },
  "tr|paste|join|column|col|fold|fmt|expand|unexpand|pr|look|xmllint|envsubst": [reads, showsOperands],
  "numfmt|tsort|pbcopy|pbpaste": reads,
  "objdump|nm|readelf|otool|ldd|size|identify|ffprobe|pdfinfo|glow": reads,
  "grep|egrep|fgrep|zgrep|ggrep|ag|ack": { valueOptions: SEARCH_OPTIONS, does: searches },
  rg: { valueOptions: `${SEARCH_OPTIONS} -g --glob -t --type -T -r --replace -M --max-depth`, does: searches },
  "jq|gojq|jaq": { valueOptions: "--arg --argjson --indent", does: [readsOperands(1), showsUnless(picksNoSecret)] },
  yq: when("-i --inplace --in-place", (run) => run.writes(run.operands.at(-1) ?? ""), [
    reads,
    showsUnless(picksNoSecret),
  ]),
  "sort|shuf": {
    valueOptions: "-o --output -k -t",
    does: [reads, writesOption("-o --output"), selectsLines, showsUnlessSaved],
  },
  uniq: { valueOptions: "-f -s -w", does: [writesSecond, selectsLines, showsOperands] },
  xxd: { valueOptions: "-l -s -c -g -o", does: [writesSecond, showsOperands] },
  base64: { valueOptions: "-o --output", does: [reads, writesOption("-o --output"), decodesBase64, showsUnlessSaved] },
  "base32|iconv": { valueOptions: "-o --output", does: [reads, writesOption("-o --output"), showsUnlessSaved] },
  "split|csplit": (run) => run.writes(".", "within"),
  sd: {
    valueOptions: "-f -n",
    dryRun: "-p --preview",
    does: when((run) => run.operands.length > 2, writesOperands(2)),
  },
  "sponge|dos2unix|unix2dos": editsFiles,
  "ed|ex|vi|vim|nvim|nano|emacs": { valueOptions: "-c --cmd -u -S --eval", does: [editsFiles, runsEditorCommands] },
  patch: { valueOptions: "-p --strip -i --input -o --output", chdir: "-d --directory", does: patches },
  "apply_patch|applypatch": { optionStyle: "none", does: (run) => reportPatch(run.args[0] ?? run.stdin ?? "", run) },
};
