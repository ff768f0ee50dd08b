// Reads the layers of policy from disk: each contract, and the mode that is set beside it.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { isSameLayer, type Layer } from "../contract/policy.ts";
import type { Step } from "../effects/effect.ts";
import { parentOf } from "../effects/paths.ts";
import { MODES, type Mode } from "../engine/decision.ts";
import type { Places } from "../engine/places.ts";
import { memoize } from "../formats/memoize.ts";
import { excerpt } from "../formats/printable.ts";
import { messageOf, UserError } from "../formats/user-error.ts";
import type { Store } from "../store/store.ts";
import { readContract } from "../workspace/contract-file.ts";
import { GUARD_FOLDER, type Settings } from "../workspace/settings.ts";
import { KIB, readJson } from "../workspace/user-files.ts";
import { fileInForce, type Workspace } from "./root.ts";

const MODE_FILE = join(GUARD_FOLDER, "config.json");
/** Each is read again at every event. */
const MAX_VISITED = 20;

/** Gives `World.layersFor`. Each file is read once, so make a new one for each event. */
export function diskLayers(workspace: Workspace, places: Places, settings: Settings, store?: Store) {
  const { contractPath, userLayer } = settings;
  const known = new Map<string, Layer>();

  function read(place: Pick<Layer, "name" | "file" | "root" | "isVisited">, agreed: Layer[]): Layer {
    const cached = known.get(place.file);
    if (cached) return cached;
    const held = agreed.find((layer) => isSameLayer(layer, place))?.binding;
    const found = readContract(place.file, held);
    const binding = store && found !== held ? checkProviderVersion(found, place, store) : found;
    const config = place.root === undefined ? userModeFile(settings) : fileInForce(place.root, MODE_FILE);
    const layer = { ...place, binding, ...modeOfLayer(config, settings) };
    known.set(place.file, layer);
    return layer;
  }

  /** The projects that hold a folder, innermost first. */
  const projectsAt: (folder: string) => string[] = memoize((folder) => {
    const above = parentOf(folder) === folder ? [] : projectsAt(parentOf(folder));
    return existsSync(`${folder}/${contractPath}`) ? [folder, ...above] : above;
  });

  function visitedBy(steps: Step[], agreed: Layer[]): string[] {
    if (isAbsolute(contractPath)) return [];
    const folders = new Set([places.root]);
    for (const { cwd, movedTo, effects } of steps) {
      for (const folder of [cwd, movedTo]) if (folder) folders.add(folder);
      for (const { path } of effects) if (path) folders.add(path.reach === "file" ? parentOf(path.path) : path.path);
    }
    const earlier = agreed.flatMap(({ isVisited, root }) => (isVisited && root) || []);
    const met = new Set([...folders].flatMap((folder) => projectsAt(places.realPath(folder))));
    const roots = new Set([
      ...earlier.filter((root, index) => index >= earlier.length - MAX_VISITED || met.has(root)),
      ...met,
    ]);
    // A linked worktree is the same project, whichever contract its branch has.
    return [...roots].filter((root) => root !== places.root && places.worktreeRootOf(root) !== root);
  }

  return (steps: Step[], agreed: Layer[]): [project: Layer, user: Layer, ...visited: Layer[]] => [
    read({ name: "project", file: workspace.contractFile, root: workspace.root }, agreed),
    read({ name: "user", file: join(userLayer, "contract.json") }, agreed),
    ...visitedBy(steps, agreed).map((root) =>
      read({ name: "project", file: join(root, contractPath), root, isVisited: true }, agreed),
    ),
  ];
}

/** Refuses a provider's document whose version goes backwards or is reused, in any session. */
function checkProviderVersion(
  binding: Layer["binding"],
  { root, file }: Pick<Layer, "root" | "file">,
  store: Store,
): Layer["binding"] {
  if (binding.status !== "bound" || binding.contract.provider === "task-contract-lite") return binding;
  const { ref, version, sha256: content } = binding.contract;
  const issued = { version, content };
  const newest = store.updateShared<typeof issued, typeof issued>(`provider\0${root}\0${ref}`, (seen) => {
    if (seen.state === undefined || version > seen.state.version) seen.state = issued;
    return seen.state;
  });
  if (newest.version === version && newest.content === content) return binding;
  const fault = newest.version > version ? `goes back from ${newest.version}` : "was already used for other content";
  const fix = `Have the provider issue version ${newest.version + 1}.`;
  return { status: "invalid", faults: [`${file}: envelope.contract_version: ${version} ${fault}. ${fix}`] };
}

export function modeFile(root: string): string {
  return join(root, MODE_FILE);
}

export function userModeFile({ userLayer }: Settings): string {
  return join(userLayer, "config.json");
}

type ModeSetting = Pick<Layer, "mode" | "modeSource" | "modeFault" | "ownMode">;

function modeOfLayer(config: string, { mode: outranking }: Settings): ModeSetting {
  const own: ModeSetting = existsSync(config) ? modeFrom(config, () => storedMode(config)) : { mode: "shadow" };
  return outranking ? { ...modeFrom(outranking.source, () => outranking.value), ownMode: own.mode } : own;
}

/** A mode that cannot be read is taken as `balanced`: whoever set one wanted more than the default. */
function modeFrom(modeSource: string, read: () => unknown): ModeSetting {
  try {
    return { mode: parseMode(read(), modeSource), modeSource };
  } catch (error) {
    return { mode: "balanced", modeSource, modeFault: messageOf(error) };
  }
}

function storedMode(path: string): unknown {
  const config = readJson(path, 64 * KIB);
  if (typeof config === "object" && config !== null && "mode" in config) return config.mode;
  throw new UserError(`${path}: has no "mode". Write {"mode": "shadow"}, "balanced" or "off".`);
}

export function parseMode(value: unknown, source: string): Mode {
  const mode = MODES.find((known) => known === String(value).trim().toLowerCase());
  if (mode !== undefined) return mode;
  throw new UserError(`${source}: ${excerpt(JSON.stringify(value), 40)} is not a mode. Use shadow, balanced or off.`);
}

export async function writeMode(path: string, mode: Mode): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  mkdirSync(dirname(path), { recursive: true });
  await writeFileAtomic(path, `${JSON.stringify({ mode }, null, 2)}\n`);
}
