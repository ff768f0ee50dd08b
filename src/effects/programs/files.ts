// What the tools that make, copy, move and remove files do.

import { secretsIn } from "../credentials.ts";
import { mayRemoveHook } from "../git/hooks.ts";
import { CONTENT, type Loss, NOTHING, PERMANENT } from "../loss.ts";
import { baseName, childOf } from "../paths.ts";
import type { Reach } from "../report.ts";
import { readsOperands, when } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Table } from "../table/program.ts";
import { shows } from "../table/secrets.ts";
import { SOME_FILE, UNRESOLVED, valueFrom, withoutOrigins } from "../unresolved.ts";

const TARGET = "-t --target-directory";
const RECURSIVE = "-r -R --recursive";

/** Nothing records the modes and owners below these, and the system does not work with others. */
const SYSTEM_FOLDER = /^\/(?:\*|s?bin|boot|dev|etc|home|lib|lib64|usr|var|System|Users)?$/;

/** Deleting is in bulk when it descends, empties a folder, or takes whatever a search or a list holds. */
export function removePath(run: Invocation, word: string, isRecursive: boolean): void {
  const isFromList =
    word.includes(SOME_FILE) ||
    (withoutOrigins(word) === UNRESOLVED && /^(?:xargs|parallel)$/.test(run.step.parent?.program ?? ""));
  mayRemoveHook(run, word);
  // A slash after a link names the folder that it points to.
  const followsLink = word.endsWith("/") && run.disk.isLink(run.path(word) ?? "");
  if (isRecursive || isFromList) run.destroys(word, followsLink ? "within" : "tree");
  else if (run.context.analysis.sweptWords.has(word)) run.destroys(word, "file");
  else run.deletes(word);
}

const removes: Behaviour = (run) => {
  for (const word of run.operands) removePath(run, word, run.has(RECURSIVE));
};

/** Pairs each source with the path that it gets: inside the destination, when that is a folder. */
function destinationsOf(run: Invocation): { source: string; destination: string }[] {
  const folder = run.value(TARGET);
  const sources = folder === undefined ? run.operands.slice(0, -1) : run.operands;
  const last = folder ?? run.operands.at(-1) ?? "";
  const looksLikeFolder = folder !== undefined || sources.length > 1 || /(?:^|[\\/])\.{0,2}$/.test(last);
  const isInto = !run.has("-T --no-target-directory") && (looksLikeFolder || run.isFolder(last));
  const nameOf = (source: string) => (source.includes(UNRESOLVED) ? SOME_FILE : baseName(source));
  return sources.map((source) => ({ source, destination: isInto ? childOf(last, nameOf(source)) : last }));
}

/** What a copy or a move takes from its destination. */
function replacedBy(run: Invocation, source: string, reach: Reach): Loss[] {
  if (run.has("-n --no-clobber -b --backup")) return NOTHING;
  const from = run.path(source);
  return reach === "file" || from === null ? CONTENT : [{ kind: "content", from }];
}

/** In a script's place, these do what an empty one does. */
const DOES_NOTHING = /^\/dev\/null$|\/bin\/true$/;

/** A credential stays one under a harmless name. */
function textOfCopy(run: Invocation, source: string, destination: string): string | undefined {
  if (DOES_NOTHING.test(source)) return "";
  const secrets = secretsIn(run, [source]);
  return secrets.length > 0 && !/env/i.test(baseName(destination)) ? valueFrom(secrets) : run.readFile(source);
}

export const copies: Behaviour = (run) => {
  for (const { source, destination } of destinationsOf(run)) {
    const isFolder = run.has(`${RECURSIVE} -a --archive`) && run.readFile(source) === undefined;
    // Copying a folder's contents leaves what else the destination holds.
    const reach: Reach = isFolder ? (baseName(source) === "." ? "within" : "tree") : "file";
    run.reads(source, reach);
    if (/^\/dev\/(?:std(?:out|err)|tty|fd\/[12])$/.test(destination)) shows(run, [source]);
    run.writes(destination, reach, textOfCopy(run, source, destination), replacedBy(run, source, reach));
    const [from, to] = [run.path(source), run.path(destination)];
    if (from !== null && to !== null) run.shifts({ kind: "move", from, to, isCopy: true });
  }
};

export const moves: Behaviour = (run) => {
  for (const { source, destination } of destinationsOf(run)) {
    const reach = run.isFolder(source) || source.endsWith("/") ? "tree" : "file";
    const [from, to] = [run.path(source), run.path(destination)];
    run.writes(destination, reach, run.readFile(source), replacedBy(run, source, reach));
    if (from !== null && to !== null) run.shifts({ kind: "move", from, to });
    mayRemoveHook(run, source);
    if (destination === "/dev/null") run.destroys(source, reach);
    else run.writes(source, reach);
  }
};

const links: Behaviour = (run) => {
  const text = DOES_NOTHING.test(run.operands[0] ?? "") ? "" : undefined;
  const replaces = (word: string) => (run.has("-f --force") ? run.overwrites(word, text) : run.writes(word));
  if (run.operands.length === 1 && !run.has(TARGET)) replaces(baseName(run.operands[0] ?? ""));
  else if (run.has("-n --no-dereference") && run.operands.length === 2) replaces(run.operands[1] ?? "");
  else for (const { destination } of destinationsOf(run)) replaces(destination);
};

export const makesFolders: Behaviour = (run) => {
  for (const word of run.operands) {
    const path = run.path(word);
    if (run.isFolder(word)) run.reads(word);
    else run.writes(word);
    if (path !== null) run.disk.madeFolder(path);
  }
};

/** Changes a file's mode, owner or times, and leaves its text. */
function touches(skip: number): Behaviour {
  return (run) => {
    // A mode such as `-x` is read as an option, and `--reference` stands in for the mode.
    const hasMode = !run.has("--reference") && !run.args.some((word) => /^-[rwxXst]+$/.test(word));
    for (const word of run.operands.slice(hasMode ? skip : 0)) {
      const reach = run.has("-R --recursive") ? "tree" : "file";
      if (/^(?:[ugoa]*-\w*x|0?[0246][0-7]{2}$)/.test(run.args[0] ?? "")) mayRemoveHook(run, word);
      if (reach === "tree" && SYSTEM_FOLDER.test(run.path(word) ?? "")) run.discards(word, reach, PERMANENT);
      else run.writes(word, reach, run.readFile(word));
    }
  };
}

const makesTemporary: Behaviour = (run) => {
  const [template] = run.operands;
  const isInTemp = template === undefined || run.has("-t --tmpdir -p");
  const folder = run.value("-p --tmpdir") ?? run.variable("TMPDIR") ?? run.disk.temp;
  // The random part is made up, and differs for each use in a call.
  const name = `${template ?? "tmp.XXXXXX"}${run.context.analysis.stepCount}`;
  const word = isInTemp ? childOf(folder, name) : name;
  const path = run.path(word);
  run.prints(`${word}\n`);
  if (run.has("-u")) run.reads();
  else run.writes(word);
  if (path !== null && run.has("-d --directory")) run.disk.madeFolder(path);
};

const copiesBlocks: Behaviour = (run) => {
  const operand = (name: string) =>
    run.operands.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1);
  const output = operand("of")?.replace(/^~(?=\/)/, () => run.disk.home);
  run.reads(operand("if"));
  if (output === undefined) return shows(run, [operand("if") ?? ""]);
  const wipes =
    /^\/dev\/(?:zero|u?random|null)$/.test(operand("if") ?? "") && run.disk.kind(run.path(output) ?? "") === "file";
  if (wipes && !output.startsWith("/dev/")) run.discards(output);
  else run.overwrites(output);
};

function eachOperand(does: (run: Invocation, word: string) => void): Behaviour {
  return (run) => {
    for (const word of run.operands) does(run, word);
  };
}

const trashes = eachOperand((run, word) => run.deletes(word, "tree", NOTHING));
const emptiesTrash: Behaviour = (run) => run.destroys(`${run.disk.home}/.local/share/Trash`, "within");

export const files: Table = {
  "rm|grm": { abbreviates: true, does: removes },
  unlink: eachOperand((run, word) => run.deletes(word)),
  rmdir: eachOperand((run, word) => run.deletes(word, "file", NOTHING)),
  "trash|trash-put": trashes,
  "trash-empty": emptiesTrash,
  gio: { subcommands: { trash: when("--empty", emptiesTrash, trashes), remove: removes } },
  "rimraf|del-cli|premove|srm|wipe|sdelete": eachOperand((run, word) => run.destroys(word)),
  shred: {
    valueOptions: "-n --iterations -s --size",
    does: eachOperand((run, word) => {
      // Through a link it wipes the target, and removes only the link.
      if (run.has("-u --remove") && !run.disk.isLink(run.path(word) ?? "")) run.destroys(word, "file");
      else run.discards(word);
    }),
  },
  "cp|gcp|ditto": { valueOptions: `${TARGET} -S --suffix`, abbreviates: true, does: copies },
  "mv|gmv": { valueOptions: `${TARGET} -S --suffix`, does: moves },
  "ln|link": { valueOptions: `${TARGET} -S --suffix`, does: links },
  install: {
    valueOptions: `${TARGET} -m --mode -o --owner -g --group`,
    does: (run) => (run.has("-d --directory") ? makesFolders(run) : copies(run)),
  },
  "mkdir|mkdirp": { valueOptions: "-m --mode", does: makesFolders },
  "touch|mkfifo": { valueOptions: "-d --date -t -r", does: touches(0) },
  "chmod|chown|chgrp|chattr|chflags": touches(1),
  setfacl: { valueOptions: "-m -x", does: touches(0) },
  xattr: (run) => (run.has("-d -w -c") ? run.writes(run.operands.at(-1) ?? "") : run.reads()),
  "truncate|fallocate": {
    valueOptions: "-s --size -r --reference -l",
    does: eachOperand((run, word) => run.overwrites(word, run.value("-s --size") === "0" ? "" : undefined)),
  },
  rename: {
    dryRun: "-n --nono --dry-run",
    does: (run) => run.operands.slice(1).forEach((word) => void run.writes(word)),
  },
  mktemp: { valueOptions: "-p --suffix", dryRun: "", does: makesTemporary },
  dd: copiesBlocks,
  "ls|dir|vdir|exa|eza|lsd|stat|file|du|df|readlink|getfacl|lsattr": readsOperands(),
  tree: {
    valueOptions: "-L -I -P -o",
    does: (run) => (run.has("-o") ? run.writes(run.value("-o") ?? "") : readsOperands()(run)),
  },
};
