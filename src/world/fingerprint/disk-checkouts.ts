// What changed when, from the disk. Each checkout is looked at once, so make a new one for each event.
import { isInside } from "../../effects/paths.ts";
import type { Checkouts, Mark } from "../../evidence/checkouts.ts";
import { hasOutline, type Outline, outlineOf } from "../../evidence/outline.ts";
import { memoize } from "../../formats/memoize.ts";
import { sha256 } from "../../formats/sha256.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import type { Attachments } from "../../store/session.ts";
import { GUARD_FOLDER } from "../../workspace/settings.ts";
import { committedTexts, gitIn, untrackedFiles } from "../git.ts";
import { versionReader } from "./file-versions.ts";
import { changedFiles, type Fingerprint, fingerprintOf, type Present, windBack } from "./fingerprint.ts";
import { rootHolding, survey } from "./survey.ts";

const INDEX = "fingerprints";
/** When more files than this have changed, nobody asks which only had their comments changed. */
const MAX_COMPARED = 200;

/** A change of the contract or of a host's local settings is no change to the work. */
const LOCAL_SETTINGS = HOSTS.flatMap((host) => host.projectSettings.filter((file) => file.includes(".local.")));
const isSettings = (path: string) =>
  path.includes(`/${GUARD_FOLDER}/`) || LOCAL_SETTINGS.some((file) => path.endsWith(`/${file}`));

/** Nothing in `ownFiles` counts as content: the contract and the state folder may lie in the checkout. */
export function diskCheckouts(
  attachments: Attachments,
  env: NodeJS.ProcessEnv,
  ownFiles: string[],
  git = gitIn(env),
): Checkouts {
  const isWork = (path: string) => !isSettings(path) && !ownFiles.some((own) => isInside(path, own));
  let saved = attachments.get<{ mark: Mark; root: string }[]>(INDEX) ?? [];
  const load = memoize((mark) => attachments.get<Fingerprint>(mark));
  const readerFor = (root: string, algorithm?: string) => {
    const latest = saved.findLast((each) => each.root === root);
    return versionReader((latest && load(latest.mark)?.files) ?? {}, algorithm);
  };
  const presentOf = memoize((root): Present => {
    const { repositories, uncommitted } = survey(git, root, env);
    return {
      repositories,
      uncommitted: uncommitted.filter(isWork),
      versionOf: readerFor(root, repositories[0]?.algorithm),
    };
  });

  function save(fingerprint: Fingerprint): Mark {
    const mark = sha256(JSON.stringify(fingerprint));
    if (saved.some((each) => each.mark === mark)) return mark;
    saved = [...saved, { mark, root: fingerprint.root }];
    attachments.set(mark, fingerprint);
    attachments.set(INDEX, saved);
    return mark;
  }

  const changedSince = memoize((mark) => {
    const past = load(mark);
    // A fingerprint that was lost vouches for nothing.
    if (past === undefined) return [saved.find((each) => each.mark === mark)?.root ?? "/"];
    return changedFiles(past, presentOf(past.root), git).filter(isWork);
  });

  function untrackedChangedSince(mark: Mark): string[] {
    const past = load(mark);
    if (past === undefined) return [];
    const repositories = Object.entries(past.commits);
    if (repositories.length === 0) return changedSince(mark);
    const versionOf = versionReader(past.files, repositories[0]?.[1]?.length === 64 ? "sha256" : "sha1");
    const untracked = repositories.flatMap(([root]) => untrackedFiles(git, root)).filter(isWork);
    return untracked.filter((path) => past.files[path]?.id !== versionOf(path)?.id);
  }

  function textsAt(mark: Mark, paths: string[]): [string, string][] {
    const commits = load(mark)?.commits ?? {};
    return Object.entries(commits).flatMap(([root, commit]) => {
      const held = paths.filter((path) => rootHolding(path, Object.keys(commits)) === root);
      return commit === null ? [] : [...committedTexts(git, root, commit, held)];
    });
  }

  function outlinesAt(mark: Mark, paths: string[]): Map<string, Outline> {
    const files = load(mark)?.files ?? {};
    const committed = paths.filter((path) => !(path in files));
    const outlines = new Map(textsAt(mark, committed).map(([path, text]) => [path, outlineOf(path, text)]));
    for (const path of paths) if (files[path]?.outline) outlines.set(path, files[path].outline);
    return outlines;
  }

  const plainVersionOf = versionReader({});
  const codeChangedSince = memoize((mark) => {
    const changed = changedSince(mark);
    const readable = changed.filter(hasOutline);
    if (readable.length > MAX_COMPARED) return changed;
    const before = outlinesAt(mark, readable);
    return changed.filter((path) => {
      const was = before.get(path);
      const now = was?.code === undefined ? undefined : plainVersionOf(path)?.outline;
      // The same text with another mode is no change of layout.
      return now === undefined || now.code !== was?.code || now.digest === was?.digest;
    });
  });

  return {
    mark: (root) => save(fingerprintOf(root, presentOf(root))),
    markAt: (root, moment) => save(windBack(fingerprintOf(root, presentOf(root)), moment)),
    changedSince,
    codeChangedSince,
    untrackedChangedSince,
    versionOf: (path) => plainVersionOf(path)?.id,
    outlinesAt,
    outlinesNow(paths) {
      const outlines = paths.map((path) => [path, plainVersionOf(path)?.outline] as const);
      return new Map(outlines.flatMap(([path, outline]) => (outline ? [[path, outline]] : [])));
    },
    committedText: (mark, path) => textsAt(mark, [path])[0]?.[1],
    keepOnly(marks) {
      const unused = saved.filter(({ mark }) => !marks.includes(mark));
      if (unused.length === 0) return;
      for (const { mark } of unused) attachments.delete(mark);
      saved = saved.filter(({ mark }) => marks.includes(mark));
      attachments.set(INDEX, saved);
    },
  };
}
