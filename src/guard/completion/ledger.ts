// What a session remembers about its evidence and its changes. It is read only by the events that need it.
import type { Contract, Requirement } from "../../contract/contract.ts";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { Mode } from "../../engine/decision.ts";
import type { Checkouts, Mark } from "../../evidence/checkouts.ts";
import type { Ending } from "../../evidence/judge-stop.ts";
import type { EvidenceRecord } from "../../evidence/records.ts";
import { diskCheckouts } from "../../world/fingerprint/disk-checkouts.ts";
import type { Context } from "../context.ts";
import { requirementsOf } from "./follow.ts";

const LEDGER = "ledger";

interface Ledger {
  /** A round ends each time that the session's changes are taken stock of. */
  round: number;
  /** By root: the workspace, and the linked worktrees that the session has worked in. */
  sites: Record<string, Site>;
  records: EvidenceRecord[];
  unfinished: UnfinishedCall[];
  /** The versions of the untracked files that runners left behind. */
  leftovers: Record<string, string>;
  /** By mode, since shadow mode tells the user nothing. */
  answered: Partial<Record<Mode, Ending["answered"]>>;
  /** The last round whose changes were compared with the scope. */
  scopeRound: number;
  /** By pinned command: what it stood for when the last turn ended, and all that the user has had it stand for. */
  definitions: Record<string, { last: string; agreed: string[] }>;
}

export interface Site {
  /** The content when the session began. */
  baseline: Mark;
  /** The content when this round began. */
  latest: Mark;
  touched: Record<string, Touch>;
}

export interface Touch {
  firstRound: number;
  round: number;
  /** An `inherited` change was already there at the guard's first event, and may be anyone's. */
  origin: "turn" | "approved" | "inherited";
}

/** A call with a check in it, whose result has not been seen. */
export interface UnfinishedCall {
  id?: string;
  call: ToolCall;
  at: number;
  /** By site, the content when it started. */
  marks: Record<string, Mark>;
  /** `over`: it is not running any more, though its result may still turn up. */
  phase: "started" | "background" | "over";
}

type Opener = Pick<Context, "settings" | "workspace" | "places" | "facts" | "now" | "state" | "attachments"> & {
  session: Pick<Context["session"], "hash">;
};

export interface Tracking extends Opener {
  contracts: Contract[];
  requirements: Requirement[];
  ledger: Ledger;
  checkouts: Checkouts;
}

export function openLedger<Base extends Opener>(
  base: Base,
  contracts: Contract[],
  checkouts?: Checkouts,
): Base & Tracking {
  const { attachments, settings, workspace, places } = base;
  const ownFiles = [workspace.contractFile, settings.stateDir].map(places.realPath);
  // V8 is slow to add fields after a spread.
  return Object.assign({}, base, {
    contracts,
    requirements: requirementsOf(contracts),
    ledger: attachments.get<Ledger>(LEDGER) ?? newLedger(),
    checkouts: checkouts ?? diskCheckouts(attachments, settings.env, ownFiles),
  });
}

export function saveLedger({ attachments, ledger, checkouts }: Tracking): void {
  checkouts.keepOnly([
    ...Object.values(ledger.sites).flatMap(({ baseline, latest }) => [baseline, latest]),
    ...ledger.records.flatMap(({ mark }) => mark ?? []),
    ...ledger.unfinished.flatMap(({ marks }) => Object.values(marks)),
  ]);
  attachments.set(LEDGER, ledger);
}

function newLedger(): Ledger {
  return {
    round: 0,
    sites: {},
    records: [],
    unfinished: [],
    leftovers: {},
    answered: {},
    scopeRound: 0,
    definitions: {},
  };
}
