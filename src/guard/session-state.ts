// What the guard remembers about a session from one event to the next.
import type { ToolCall } from "../effects/tool-call.ts";
import type { Approval } from "../engine/approvals.ts";
import type { Mode } from "../engine/decision.ts";
import type { ContractFile } from "../workspace/contract-file.ts";
import { newProgress, type Progress } from "./completion/progress.ts";

export interface SessionState {
  /** The folder in which the session started. */
  start: string;
  /** Fixed from the moment a contract is found. */
  root?: string;
  /** What the user last agreed to. It goes on applying if the files change behind their back. */
  held: { contract?: ContractFile & { status: "bound" }; mode: Mode };
  /** Hash of the contract that the model was last told. */
  briefed?: string;
  /** Keyed hashes of the reminders and notices already given. */
  said: string[];
  approvals: Approval[];
  /** Keyed hashes of text that the agent arranged to come back as a prompt. */
  planted: { hash: string; wasRefused: boolean }[];
  /** Calls that have not ended yet. */
  openCalls: OpenCall[];
  turn: { isOver: boolean; mayChangeSettings: boolean };
  progress: Progress;
}

export interface OpenCall {
  /** Keyed hashes of the host's id for the call, and of the call itself. */
  id?: string;
  input?: string;
  kind: ToolCall["kind"];
  /** Claude Code reports a finished call from the folder that it moved to. */
  cwd: string;
  /** Set for a call that the user has approved, or that can run only if they do so in the host's dialog. */
  approval?: {
    changesGuard: boolean;
    /** The files were already looser than agreed, and a yes to this call is none to that. */
    followsLoosening?: true;
    /** The code that was offered beside a dialog. */
    code?: string;
    /** Keyed hash of the effects that an approval has already let through. */
    effects?: string;
  };
}

export function newSessionState(start: string, mode: Mode): SessionState {
  const turn = { isOver: false, mayChangeSettings: false };
  return { start, held: { mode }, said: [], approvals: [], planted: [], openCalls: [], turn, progress: newProgress() };
}
