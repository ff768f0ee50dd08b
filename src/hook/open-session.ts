// Sets a stored session before the core: to advance it and keep a receipt, or to advance a copy and drop it.
import { realpathSync } from "node:fs";
import { sep } from "node:path";
import { sha256 } from "../formats/sha256.ts";
import { UserError } from "../formats/user-error.ts";
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { type Advanced, advance } from "../session/advance.ts";
import { type Outcome, receiptOf } from "../session/outcome.ts";
import { mayLoseWork } from "../session/saving.ts";
import { type SessionState, upgradeState } from "../session/state.ts";
import type { SessionEvent, World } from "../session/world.ts";
import { SessionNotFound } from "../store/lookup.ts";
import { memoryAttachments, sessionRef } from "../store/session.ts";
import { sessionFolders } from "../store/session-folders.ts";
import { openStore, type Store } from "../store/store.ts";
import type { Settings } from "../workspace/settings.ts";
import { orNothing } from "../world/disk-facts.ts";
import { type DiskWorld, diskWorld, workspaceOf } from "../world/disk-world.ts";
import { findWorkspace } from "../world/root.ts";

const MAX_SESSIONS_SEARCHED = 200;

export interface OpenSession {
  /** Undefined unless the session is stored. */
  state: SessionState | undefined;
  world: DiskWorld;
  store: Store;
  commit(event: SessionEvent): Advanced;
  /** `change` may alter the world that the copy is advanced in. */
  preview(event: SessionEvent, change?: Partial<World>): Outcome;
}

interface Whereabouts {
  /** Without one there is no stored session, and only `preview` is of use. */
  ref?: string;
  /** Lets a new session be found by a prefix of the host's id. */
  hostSessionId?: string;
  cwd: string;
  settings: Settings;
  host?: Host;
  /** Why the store cannot be written. It is still read where it can be. */
  storageFault?: string;
}

export function openSession({ ref, hostSessionId, cwd, settings, host, storageFault }: Whereabouts): OpenSession {
  const startedAt = process.hrtime.bigint();
  const store = openStore(settings);
  const session = store.session<SessionState>(ref ?? sessionRef(""));
  const isStored = settings.persist && ref !== undefined;
  const peeked = isStored ? (storageFault ? orNothing(session.peek) : session.peek()) : undefined;
  const state = peeked && upgradeState(peeked);
  // An approval that cannot be marked as used would never run out.
  if (state && storageFault) state.approvals = [];
  const workspace = workspaceOf(state, cwd, settings);
  const hasLostState = isStored && !storageFault && state === undefined && store.hadState(session.ref);
  const identity = { ref: session.ref, hash: session.hash, hasLostState };
  const world = diskWorld({
    workspace,
    settings,
    host,
    session: identity,
    store: isStored && !storageFault && hostSessionId ? store : undefined,
    cannotSave: storageFault?.replace(/^.*: |\.$/g, "") ?? (settings.persist ? undefined : "EFG_PERSIST=false"),
  });

  function advanceCopy(event: SessionEvent, change?: Partial<World>): Advanced {
    const unstoredBecause =
      storageFault?.replace(/\.$/, "") ?? (settings.persist ? "this is only a preview" : "EFG_PERSIST=false");
    // A session that is not stored has no key, and none must be made for it.
    const hash = state ? session.hash : (text: string) => sha256(text).slice(0, 32);
    const copy = {
      state: structuredClone(state),
      attachments: state ? session.peekAttachments() : memoryAttachments(),
    };
    return advance(copy, event, { ...world, session: { ref: session.ref, hash, unstoredBecause }, ...change });
  }

  return {
    state,
    world,
    store,
    commit(event) {
      // Whether work could be saved bears on the decision, and saving must not hold the lock. So it comes first.
      if ("call" in event && event.kind !== "after_tool" && mayLoseWork(world.stepsOf(event.call))) {
        const { actions } = advanceCopy({ ...event, isPreview: true });
        for (const action of actions) if (action.kind === "save_call") world.save(action);
      }
      if (state === undefined && hostSessionId) store.noteStart(session.ref, workspace.root, hostSessionId);
      return session.update((transaction) => {
        const advanced = advance(transaction, event, Object.assign(world, { now: Date.now() }));
        transaction.state = advanced.state;
        const receipt = receiptOf(advanced.outcome, event, host?.name);
        if (receipt && host) receipt.latency_ms = Math.round(Number(process.hrtime.bigint() - startedAt) / 1e4) / 100;
        if (receipt) transaction.record(receipt);
        return advanced;
      });
    },
    preview: (event, change) => advanceCopy(event, change).outcome,
  };
}

/** Set by a host in the shell of its agent, and so in any script that the agent starts. */
export function isAgentShell(env: NodeJS.ProcessEnv): boolean {
  return HOSTS.some(({ variables }) => variables.agentShell.some((name) => env[name]));
}

/**
 * The reference of the named session, else of the one whose agent is calling,
 * else, if wanted, of the workspace's latest.
 */
export function findSession(name: string | undefined, cwd: string, settings: Settings, orLatest: boolean) {
  const find = (named: string | undefined) => {
    try {
      return openStore(settings).find(named, named === undefined ? findWorkspace(cwd, settings).root : "");
    } catch (error) {
      if (error instanceof SessionNotFound) return undefined;
      throw error;
    }
  };
  if (name !== undefined) return find(name);
  const caller = HOSTS.map(({ variables }) => settings.env[variables.session ?? ""]).find(Boolean);
  return (caller && find(caller)) || (orLatest ? (latestAtWork(cwd, settings) ?? find(undefined)) : undefined);
}

/**
 * The latest session that did more than look, ran a check or was stopped by a question,
 * in this workspace, wherever it started.
 */
function latestAtWork(cwd: string, settings: Settings): string | undefined {
  const root = realpathSync.native(findWorkspace(cwd, settings).root).replaceAll(sep, "/");
  const store = openStore(settings);
  return sessionFolders(settings.stateDir)
    .slice(0, MAX_SESSIONS_SEARCHED)
    .find(({ ref }) => {
      const { progress, approvals = [] } = store.session<SessionState>(ref).peek() ?? {};
      const isWaiting = approvals.some(({ state }) => state === "waiting");
      return progress && (progress.hasActed || progress.hasEvidence || isWaiting) && root in progress.arrivals;
    })?.ref;
}

/** A hook reads a misspelt mode as `balanced`; a person is better served by the error. */
export function requireReadableModes({ policy }: Outcome): void {
  const fault = policy.layers.find(({ modeFault }) => modeFault)?.modeFault;
  if (fault !== undefined) throw new UserError(fault);
}
