// The world as the disk has it. Answers are remembered, so make a new one for each event.
import { existsSync } from "node:fs";
import quote from "shell-quote/quote.js";
import type { Layer } from "../contract/policy.ts";
import { analyse } from "../effects/analyse.ts";
import type { Step } from "../effects/effect.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import type { Places } from "../engine/places.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import { sha256 } from "../formats/sha256.ts";
import type { Host } from "../hosts/host.ts";
import { ownCommand } from "../plugin-root.ts";
import type { SaveAction } from "../session/outcome.ts";
import type { Span } from "../session/saving.ts";
import type { SessionState } from "../session/state.ts";
import type { World } from "../session/world.ts";
import type { Attachments } from "../store/session.ts";
import type { Store } from "../store/store.ts";
import { type Settings, userFolder } from "../workspace/settings.ts";
import { MIB, readBytes } from "../workspace/user-files.ts";
import { diskFacts } from "./disk-facts.ts";
import { diskPlaces } from "./disk-places.ts";
import { diskCheckouts } from "./fingerprint/disk-checkouts.ts";
import { askingOnce, gitIn } from "./git.ts";
import { diskLayers } from "./layers.ts";
import { type CallCosts, diskCosts } from "./loss/disk-costs.ts";
import { leftBehind, markTurnEnd, saveTurn } from "./loss/turn-saves.ts";
import { findWorkspace, type Workspace, workspaceAt } from "./root.ts";
import { diskUser } from "./user.ts";

const MAX_ARTIFACT_BYTES = 64 * MIB;

interface Surroundings extends Pick<World, "session"> {
  host?: Host;
  workspace: Workspace;
  settings: Settings;
  /** Absent when nothing is stored. */
  store?: Store;
  /** Why no work can be saved. */
  cannotSave?: string;
}

export interface DiskWorld extends World {
  layersFor: ReturnType<typeof diskLayers>;
  save(action: SaveAction): void;
}

export function diskWorld({ workspace, settings, store, host, session, cannotSave }: Surroundings): DiskWorld {
  const facts = diskFacts(settings.env);
  const placesIn = diskPlaces(workspace, settings, facts);
  const own = placesIn(workspace);
  const others = new Map<string | undefined, Places>([[workspace.root, own]]);
  const git = askingOnce(gitIn(settings.env));
  const saver = { git, places: own, stateDir: settings.stateDir, session: session.ref, refusal: cannotSave };
  const calls = new Map<Step[], CallCosts>();
  const costsOf = (steps: Step[], spans: Span[]) => {
    const costs = calls.get(steps) ?? diskCosts(saver, steps, [...spans]);
    calls.set(steps, costs);
    return costs;
  };
  return {
    losses: { costsOf, leftBehind: (activity) => leftBehind(saver, activity) },
    save(action) {
      if (action.kind === "save_call") costsOf(action.steps, action.spans).save(action.call);
      else if (action.kind === "save_turn") saveTurn(saver, own.siteOf(action.cwd) ?? own.root);
      else markTurnEnd(saver);
    },
    now: Date.now(),
    host,
    session,
    settings,
    facts,
    get user() {
      return diskUser(settings, host, workspace.root);
    },
    stepsOf: memoizeWeakly((call: ToolCall) => analyse(call, facts)),
    layersFor: diskLayers(workspace, own, settings, store),
    placesOf(layer?: Layer) {
      if (layer === undefined || layer.name === "session") return own;
      const { root, file: contractFile } = layer;
      const places = others.get(root) ?? placesIn(root === undefined ? "user" : { root, contractFile });
      others.set(root, places);
      return places;
    },
    checkouts: memoizeWeakly((attachments: Attachments) =>
      diskCheckouts(attachments, settings.env, [workspace.contractFile, settings.stateDir].map(own.realPath), git),
    ),
    digestOfFile: (path) => sha256(readBytes(path, MAX_ARTIFACT_BYTES)),
    efgCommand(args) {
      // The user's terminal need not have the variable that moved the state folder.
      const isUsual = settings.stateDir === userFolder("state", {}, settings.home);
      return quote([...ownCommand(), ...args, ...(isUsual ? [] : ["--state-dir", settings.stateDir])]);
    },
  };
}

/** The project in which the session started. If its folder has been renamed since, `cwd` leads to it. */
export function workspaceOf(state: SessionState | undefined, cwd: string, settings: Settings): Workspace {
  const { root, start = cwd } = state ?? {};
  if (!existsSync(root ?? start)) return findWorkspace(cwd, settings);
  return root === undefined ? findWorkspace(start, settings) : workspaceAt(root, settings);
}
