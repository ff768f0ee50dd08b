// What sed and awk do, whose small programs can write files and start commands.
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { UNRESOLVED } from "../unresolved.ts";

/** Matches text that is no command (a substitution, an address, added text), or else `w FILE` or `e`. */
const SED_TOKEN =
  /[sy]([^a-zA-Z\d\s\\])(?:(?:\\[\s\S]|(?!\1)[^\\])*(?:\1|$)){2}|\/(?:\\.|[^\\/\n])*\/?|\\(.)(?:\\.|(?!\2)[^\\\n])*\2?|[aicr#:bt](?:\\\n|.)*|[wW] ?(?<file>.+)|e(?<runs>(?: .+)?)/g;

function reportSedCommands(run: Invocation, script: string): void {
  for (const { groups } of script.matchAll(SED_TOKEN)) {
    if (groups?.file) run.writes(groups.file.trim());
    if (groups?.runs !== undefined) run.runsScript(groups.runs || undefined, { hidesStatus: true });
  }
}

const sed: Behaviour = (run) => {
  // BSD sed takes the backup suffix as a word of its own, most often an empty one.
  const suffix = run.args[run.args.findIndex((word) => /^-[a-zA-Z]*[iI]$/.test(word)) + 1];
  const hasSuffix = run.has("-i -I") && suffix !== undefined && /^(?:\.\w+|)$/.test(suffix);
  const operands = run.operands.slice(hasSuffix ? 1 : 0);
  const scripts = run.has("-e --expression -f --file") ? run.values("-e --expression") : operands.splice(0, 1);
  reportSedCommands(run, scripts.join("\n"));
  for (const word of operands) run[run.has("-i -I --in-place") ? "writes" : "reads"](word);
  if (run.step.effects.length === 0) run.reads();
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
  const program = skip === 1 ? (run.operands[0] ?? "") : "";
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
};

export const streamEditors: Table = {
  "sed|gsed": sedProgram,
  "awk|gawk|mawk|nawk": { valueOptions: "-F -v -f --file -i", does: awk },
};
