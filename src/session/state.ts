// What the guard remembers about a session from one event to the next.
import type { Layer } from "../contract/policy.ts";
import type { PathTarget } from "../effects/effect.ts";
import type { Jobs } from "../effects/jobs.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import type { Moment } from "../evidence/checkouts.ts";
import type { Approval } from "./approvals.ts";
import type { Activity } from "./saving.ts";
import type { Word } from "./word.ts";

export interface SessionState {
  /** The folder in which the session started. */
  start: string;
  /** The root of that folder's project, fixed from the moment a contract is found. */
  root?: string;
  /** The layers as the user last agreed to them. They go on applying if the files change behind the user's back. */
  agreed: Layer[];
  /** Hashes of the contracts that the model was last told. */
  briefed?: string;
  /** Keyed hashes of the reminders and notices already given. */
  said: string[];
  approvals: Approval[];
  word?: Word;
  /** Keyed hashes of text that may come back as a prompt without a person typing it. */
  planted: { hash: string; wasRefused: boolean }[];
  openCalls: OpenCall[];
  turn: { isOver: boolean; mayChangeSettings: boolean };
  progress: Progress;
  /** Kept only under a rule with `unless:recoverable`. */
  activity?: Activity;
  /** What the session runs in the background, by keyed hashes. */
  jobs?: Jobs;
}

/** A call that has started, and about which something must be known when it ends. */
export interface OpenCall {
  /** Keyed hashes of the host's id for the call, and of the call itself. */
  id?: string;
  input?: string;
  kind: ToolCall["kind"];
  /** A host may report a finished call from the folder that it moved to. */
  cwd: string;
  /** Set for a call that the user has approved, or that can run only if they do so in the host's dialog. */
  approval?: {
    changesGuard: boolean;
    /** Approving this call must not also approve an earlier loosening of the contract. */
    followsLoosening?: true;
    /** The code that was offered beside a dialog. */
    code?: string;
    /** Keyed hash of the effects that an approval has already let through. */
    effects?: string;
  };
}

/** The little that the check on "done" needs at every event. The rest is in the ledger, which few events open. */
export interface Progress {
  /** By site, when the session first came to it. */
  arrivals: Record<string, Arrival>;
  /** False between turns, when changes are the user's. */
  isWorking: boolean;
  /** Whether any call did more than look. */
  hasActed: boolean;
  /** A check has been recorded. To run one is not to act. */
  hasEvidence?: true;
  /** What this round's calls did: only move to other commits, or perhaps make some. */
  roundDid?: "move" | "more";
  /** Times sent back since the user last wrote, or a claim was verified. */
  continuations: number;
  /** What the agent has been sent back for since the user last wrote. */
  sentBackFor: { evidence?: boolean; scope?: boolean; weakening?: boolean };
  /** What this turn's approved calls write. */
  approvedWrites: PathTarget[];
  /** Keyed hashes of the waivers and changed checks that the user has accepted. */
  accepted: string[];
  /** Keyed hashes of the subagents at work. */
  subagents: string[];
}

export interface Arrival extends Moment {
  /** The guard's first event came after work had begun. */
  isLate?: boolean;
}

export function newState(start: string): SessionState {
  const lists = { approvedWrites: [], accepted: [], subagents: [] };
  const progress = { arrivals: {}, isWorking: false, hasActed: false, continuations: 0, sentBackFor: {}, ...lists };
  const turn = { isOver: false, mayChangeSettings: false };
  return { start, agreed: [], said: [], approvals: [], planted: [], openCalls: [], turn, progress };
}

/** 0.3.0 stored one contract and its mode, where there is now a list of layers. */
type StateOf030 = Omit<SessionState, "agreed"> & { held: { contract?: Layer["binding"]; mode: Layer["mode"] } };

export function upgradeState(stored: SessionState | StateOf030): SessionState {
  if (!("held" in stored)) return stored;
  const { held, ...state } = stored;
  const layer = held.contract && { name: "project" as const, file: "", binding: held.contract, mode: held.mode };
  return { ...state, agreed: layer ? [layer] : [] };
}
