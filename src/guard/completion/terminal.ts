// A session's evidence as a command in a terminal finds it.
import type { Binding } from "../../contract/contract.ts";
import { SessionNotFound } from "../../store/lookup.ts";
import { memorySession } from "../../store/memory-session.ts";
import type { Attachments } from "../../store/session.ts";
import { openStore, type Store } from "../../store/store.ts";
import { readContract } from "../../workspace/contract-file.ts";
import type { Settings } from "../../workspace/settings.ts";
import { diskFacts } from "../../world/disk-facts.ts";
import { diskPlaces } from "../../world/disk-places.ts";
import { type Workspace, workspaceAt } from "../../world/root.ts";
import { newSessionState, type SessionState } from "../session-state.ts";
import { openLedger, type Tracking } from "./ledger.ts";

interface Invocation {
  cwd: string;
  settings: Settings;
  workspace: Workspace;
}

export interface Terminal extends Invocation {
  binding: Binding;
  store: Store;
  /** Absent when there is no such session. */
  ref?: string;
}

/** With no name, the session is the one whose agent is calling, or else the workspace's latest. */
export async function openTerminal(
  { cwd, settings, workspace }: Invocation,
  name: string | undefined,
): Promise<Terminal> {
  const store = openStore(settings);
  const find = (named: string | undefined) => findSession(store, named, workspace.root);
  const caller = settings.env.CODEX_SESSION_ID || settings.env.CLAUDE_CODE_SESSION_ID;
  const ref = name === undefined ? ((caller ? find(caller) : undefined) ?? find(undefined)) : find(name);
  const state = ref === undefined ? undefined : store.session<SessionState>(ref).peek();
  const own = workspaceAt(state?.root ?? workspace.root, settings);
  const binding = await readContract(own.contractFile, state?.held.contract);
  return { cwd, settings, workspace: own, binding, store, ref };
}

export function trackingFrom(terminal: Terminal, state?: SessionState, attachments?: Attachments): Tracking {
  const { cwd, settings, workspace, binding, store, ref } = terminal;
  const unstored = memorySession("");
  const base = {
    settings,
    workspace,
    places: diskPlaces(workspace, settings),
    facts: diskFacts(settings.env),
    now: Date.now(),
    state: state ?? newSessionState(cwd, "shadow"),
    attachments: attachments ?? unstored.peekAttachments(),
    session: ref === undefined || state === undefined ? unstored : store.session(ref),
  };
  return openLedger(base, binding.status === "bound" ? [binding.contract] : []);
}

function findSession(store: Store, name: string | undefined, root: string): string | undefined {
  try {
    return store.find(name, root);
  } catch (error) {
    if (error instanceof SessionNotFound) return undefined;
    throw error;
  }
}
