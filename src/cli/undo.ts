// `efg undo`: lists what the guard has saved, and brings it back.
import { resolve, sep } from "node:path";
import { type Command, Option } from "commander";
import { createTwoFilesPatch } from "diff";
import { localTime } from "../audit/receipts/facts.ts";
import { baseName, childOf, isInside, parentOf } from "../effects/paths.ts";
import { excerpt } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { allSaves, readSaved, SAVE_LIMITS, type Save, type SavedRef } from "../store/saves.ts";
import { findCheckout, orNothing, statsOf } from "../world/disk-facts.ts";
import { diskPlaces } from "../world/disk-places.ts";
import { gitIn } from "../world/git.ts";
import {
  isRefLost,
  lastLost,
  placeFor,
  restoreFiles,
  restoreRef,
  type SavedProject,
  type Version,
  versionsOf,
} from "../world/loss/restore.ts";
import { contentOf } from "../world/loss/save-files.ts";
import { print, printJson, styled } from "./output.ts";
import { interview } from "./question.ts";
import { resolveOptions } from "./shared-options.ts";

const MAX_SAVES_LISTED = 10;
const MAX_FILES_LISTED = 10;

interface Options {
  last?: boolean;
  from?: string;
  diff?: boolean;
  yes?: boolean;
  all?: boolean;
  json?: boolean;
  stateDir?: string;
  cwd?: string;
}

/** What one save can bring back. */
interface Recovery {
  save: Save;
  versions: Version[];
  refs: SavedRef[];
}

interface Project extends SavedProject {
  cwd: string;
  persist: boolean;
  realPath(path: string): string;
}

export function define(command: Command): void {
  command
    .description("List what can be brought back. With paths, restore each as it was before it was last lost.")
    .argument("[path...]", "files or folders to restore")
    .addOption(new Option("--last", "restore all that the last such call took").conflicts("from"))
    .option("--from <id>", "restore from this save of the list: the paths, or all that it can bring back")
    .option("--diff", "first show what would change")
    .option("-y, --yes", "restore without asking")
    .option("--all", "list every save in full, ordinary edits included")
    .option("--json", "list as JSON")
    .option("--state-dir <folder>", "where saves are kept (default: EFG_STATE_DIR, then your state folder)")
    .option("--cwd <folder>", "act as if started in this folder")
    .action(undo);
}

async function undo(paths: string[], options: Options): Promise<void> {
  const { cwd, settings, workspace } = resolveOptions(options);
  const { stateDir, persist, env } = settings;
  const { realPath } = diskPlaces(workspace, settings)();
  const root = realPath(findCheckout(workspace.root)?.root ?? workspace.root);
  const project = { cwd: realPath(cwd), root, stateDir, persist, realPath, git: gitIn(env), saves: allSaves(stateDir) };
  if (paths.length === 0 && !options.last && options.from === undefined) return list(project, options);

  const { versions, refs } = paths.length > 0 ? named(project, paths, options) : whole(project, options.from);
  const due = versions.filter(({ isOnDisk }) => !isOnDisk);
  if (due.length + refs.length === 0) return print("Nothing to restore: it is all there as it was saved.");
  if (options.diff) for (const version of due) printDiff(project, version);
  if (options.yes || (await confirms(project, due, refs, options))) restore(project, due, refs);
}

/** Newest first. Lazy, since each ref costs a call of git. */
function* recoveries(project: Project, withEdits: boolean): Generator<Recovery> {
  const { saves, root, git } = project;
  const isHere = (path: string, save: Save) => isInside(path, root) || isInside(save.root, root);
  const bySave = new Map<Save, Version[]>(saves.map((save) => [save, []]));
  for (const version of [...versionsOf(project, isHere).values()].flat()) {
    const isListed = version.fate === "lost" || (withEdits && version.fate === "edited");
    if (isListed && !version.isOnDisk) bySave.get(version.save)?.push(version);
  }
  const seen = new Set<string>();
  const isNew = ({ ref, commit, subject }: SavedRef) => seen.size < seen.add(ref + commit + subject).size;
  for (const [save, versions] of bySave) {
    const refs = (save.refs ?? []).filter((ref) => isHere(ref.root, save) && isNew(ref) && isRefLost(git, ref));
    if (versions.length + refs.length > 0) yield { save, versions, refs };
  }
}

/** The session wrote all that the call took, and no turn found another version, which might be the user's. */
function isAgentsOwn({ saves }: Project, { save, versions, refs }: Recovery): boolean {
  const turns = saves.filter(({ cause, session, at }) => cause === "turn" && session === save.session && at <= save.at);
  const isOwn = ({ file }: Version) =>
    save.ownWrites?.includes(file.path) &&
    !turns.some(({ files }) => files.some(({ path, content }) => path === file.path && content !== file.content));
  return refs.length === 0 && versions.every(isOwn);
}

/** Without an id, the latest loss. In one session, the user's lost work comes before the agent's own files. */
function whole(project: Project, id: string | undefined): Recovery {
  let scratch: Recovery | undefined;
  for (const recovery of recoveries(project, id !== undefined)) {
    if (recovery.save.id === id) return recovery;
    if (id !== undefined || (scratch && scratch.save.session !== recovery.save.session)) continue;
    if (!isAgentsOwn(project, recovery)) return recovery;
    scratch ??= recovery;
  }
  if (scratch) return scratch;
  if (id === undefined) throw new UserError("Nothing here can be brought back.");
  throw new UserError(`No save "${excerpt(id)}" has anything to bring back here. \`efg undo --all\` lists the saves.`);
}

function named(project: Project, words: string[], { from, last }: Options): Omit<Recovery, "save"> {
  const { realPath } = project;
  const id = last ? whole(project, undefined).save.id : from;
  const refs: SavedRef[] = [];
  const versions = words.flatMap((word) => {
    const given = resolve(project.cwd, word).replaceAll(sep, "/");
    // A link that was removed is saved under its own name, and a write through one under its target's.
    for (const top of [childOf(realPath(parentOf(given)), baseName(given)), realPath(given)]) {
      const chosen = chosenAt(project, top, id);
      const staged = stagedAt(project, top, id);
      refs.push(...staged);
      if (chosen.length + staged.length > 0) return chosen;
    }
    const where = id === undefined ? "" : ` in ${excerpt(id)}`;
    throw new UserError(`${excerpt(word, 300)}: nothing of it is saved${where}. If it was committed, git has it.`);
  });
  return { versions: [...new Map(versions.map((version) => [version.file.path, version])).values()], refs };
}

/** The staged versions that the last call to save anything at the path took. */
function stagedAt({ saves, git }: Project, top: string, id: string | undefined): SavedRef[] {
  const isWanted = ({ ref, root, subject }: SavedRef) => ref === "index" && isInside(childOf(root, subject), top);
  const hasPart = ({ cause, files, refs = [] }: Save) =>
    refs.some(isWanted) || (cause === "call" && files.some(({ path, isEdit }) => !isEdit && isInside(path, top)));
  const save = saves.find((each) => (id === undefined ? hasPart(each) : each.id === id));
  return save?.refs?.filter((ref) => isWanted(ref) && isRefLost(git, ref)) ?? [];
}

function chosenAt(project: Project, top: string, id: string | undefined): Version[] {
  return [...versionsOf(project, (path) => isInside(path, top))].flatMap(([path, versions]) => {
    if (id !== undefined) return versions.find(({ save }) => save.id === id) ?? [];
    const version = lastLost(versions);
    // Naming a folder must not wind back every file in it that was ever edited.
    return version && (path === top || version.fate === "lost") ? version : [];
  });
}

function list(project: Project, { all, json }: Options): void {
  const found: Recovery[] = [];
  for (const recovery of recoveries(project, all === true)) {
    if (found.push(recovery) > MAX_SAVES_LISTED && !all && !json) break;
  }
  if (json) printJson(found.map(asJson));
  else if (found.length > 0) printList(project, found, all);
  else
    print(all ? "Nothing here can be brought back." : "Nothing here has been lost. --all also lists ordinary edits.");
}

function printList(project: Project, found: Recovery[], all = false): void {
  for (const { save, versions, refs } of all ? found : found.slice(0, MAX_SAVES_LISTED)) {
    print(styled("bold", save.id), `  ${timeOf(save)}  ${causeOf(save)}`);
    const lines = [...refs.map(describeRef), ...versions.map((version) => describeFile(project, version))];
    const shown = all ? lines : lines.slice(0, MAX_FILES_LISTED);
    for (const line of shown) print(`  ${line}`);
    if (lines.length > shown.length) print(`  and ${lines.length - shown.length} more`);
  }
  if (found.length > MAX_SAVES_LISTED && !all) print("`efg undo --all` lists older saves too.");
  print("\nRestore with `efg undo PATH…`, `efg undo --last` or `efg undo --from ID`.");
}

function asJson({ save, versions, refs }: Recovery) {
  const files = versions.map(({ file: { path, size } }) => ({ path, size, now: statsOf(path) ? "changed" : "gone" }));
  return { id: save.id, at: new Date(save.at).toISOString(), session: save.session, by: causeOf(save), files, refs };
}

function timeOf({ at }: Save): string {
  return localTime(at).slice(0, 16);
}

function causeOf({ by }: Save): string {
  return by === undefined ? "something in this turn that the guard could not see into" : excerpt(by);
}

function shown({ cwd }: Project, path: string): string {
  return (isInside(path, cwd) ? path.slice(childOf(cwd, "").length) : path).replaceAll("\n", "\\n");
}

function describeFile(project: Project, { file }: Version): string {
  return `${shown(project, file.path)} (${statsOf(file.path) ? "changed" : "gone"})`;
}

function describeRef({ ref, commit, subject }: SavedRef): string {
  if (ref === "index") return `the staged version of ${excerpt(subject, 300)}, object ${commit.slice(0, 7)}`;
  const name = ref === "refs/stash" ? "a stash" : `commits of ${ref.replace(/^refs\/\w+\//, "")}`;
  return `${name}, at ${commit.slice(0, 7)} "${excerpt(subject, 60)}"`;
}

function printDiff(project: Project, { save, file }: Version): void {
  const [name, stats] = [shown(project, file.path), statsOf(file.path)];
  const isReadable = stats && (stats.isFile() || stats.isSymbolicLink()) && stats.size <= SAVE_LIMITS.fileBytes;
  const now = stats ? isReadable && orNothing(() => contentOf(file.path, stats)) : Buffer.alloc(0);
  const saved = readSaved(project.stateDir, save.session, file);
  const isText = now && saved && !now.includes(0) && !saved.includes(0);
  const patch =
    isText &&
    createTwoFilesPatch(name, name, `${now}`, `${saved}`, stats ? "now" : "gone", "saved", {
      context: 3,
      timeout: 2000,
    });
  print(
    patch
      ? patch.replace(/^(?:Index: .*\n)?=+\n/, "").trimEnd()
      : `${name}: differs, in a way that cannot be shown as text.`,
  );
}

async function confirms(project: Project, versions: Version[], refs: SavedRef[], { diff }: Options): Promise<boolean> {
  for (const ref of refs) print(describeRef(ref));
  for (const version of versions)
    print(
      describeFile(project, version),
      styled("dim", `  saved ${timeOf(version.save)} before ${causeOf(version.save)}`),
    );
  if (process.stdin.isTTY)
    return interview((person) => person.confirm("Restore? What is there now is saved first.", false));
  print("Nothing was restored. Add --yes to restore this.");
  process.exitCode = diff ? 0 : 1;
  return false;
}

function restore(project: Project, versions: Version[], refs: SavedRef[]): void {
  const failures = restoreFiles({ ...project, refusal: project.persist ? undefined : "EFG_PERSIST=false" }, versions);
  for (const { path } of versions.map(({ file }) => file).filter(({ path }) => !failures.has(path))) {
    const place = placeFor(path);
    const beside = place === path ? "" : ` as ${shown(project, place)}, since something else is in its place`;
    print(`Restored ${shown(project, path)}${beside}`);
  }
  const faults = [...failures].map(([path, why]) => `${shown(project, path)} was not restored: ${why}.`);
  for (const ref of refs.toReversed()) {
    const name = restoreRef(project.git, ref);
    if (name) print(`Restored ${describeRef(ref)} as ${name}`);
    else faults.push(`Git could not restore ${describeRef(ref)}. Try \`git show ${ref.commit.slice(0, 12)}\`.`);
  }
  if (faults.length > 0) throw new UserError(faults.join("\n"));
}
