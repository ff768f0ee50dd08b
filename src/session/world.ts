// What the core is handed: an event, and the world in which it happens.
import type { Line } from "../contract/contract.ts";
import type { Layer, Policy } from "../contract/policy.ts";
import type { Step } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import type { ApprovalCommand } from "../engine/approval-command.ts";
import type { Places } from "../engine/places.ts";
import type { Costs, LeftBehind } from "../engine/stake.ts";
import type { Checkouts } from "../evidence/checkouts.ts";
import type { SubmissionFlags } from "../evidence/submission.ts";
import type { Host } from "../hosts/host.ts";
import type { HostEvent } from "../hosts/host-event.ts";
import type { Attachments } from "../store/session.ts";
import type { Settings } from "../workspace/settings.ts";
import type { Activity, Span } from "./saving.ts";
import type { SessionState } from "./state.ts";

/** What a command in a terminal does to a session. */
export type TerminalEvent = { cwd: string; isTerminal: true } & (
  | { kind: "status" }
  | { kind: "policy" }
  | { kind: "tighten"; lines: Line[] }
  | { kind: "lift"; names: string[] }
  | { kind: "approval"; command: ApprovalCommand }
  | { kind: "revoke"; rules: string[] }
  | { kind: "evidence"; flags: SubmissionFlags; by: "agent" | "user" }
);

export type SessionEvent = HostEvent | TerminalEvent;

/** All that lies outside the session: the disk for a hook or a command, a transcript for replay. It answers lazily. */
export interface World {
  now: number;
  /** Absent for a command in a terminal. */
  host?: Pick<Host, "name" | "endsTurnDuringCommand" | "switchesHooksOff">;
  facts: Facts;
  settings: Pick<Settings, "contractPath" | "maxContinuations">;
  session: {
    ref: string;
    /** A short keyed hash, which cannot be guessed from the text alone. */
    hash(text: string): string;
    /** Set when the new state will be dropped: why, as the end of a sentence. */
    unstoredBecause?: string;
    /** The session has had events before, but its state could not be read. */
    hasLostState?: boolean;
  };
  user: User;
  stepsOf(call: ToolCall): Step[];
  /**
   * The layers as their files stand:
   * the session's project, the user's, and any other project that is `agreed` or that the steps act in.
   */
  layersFor(steps: Step[], agreed: Layer[]): [Layer, ...Layer[]];
  /** The disk as the layer sees it; with no layer, as the session's project does. */
  placesOf(layer?: Layer): Places;
  /** What changed when. Its marks are kept with the session. */
  checkouts(attachments: Attachments): Checkouts;
  /** `spans` are the times at which the session's calls were changing files. */
  losses: {
    costsOf(steps: Step[], spans: Span[]): Costs;
    leftBehind(activity: Activity): LeftBehind;
  };
  /** Throws a `UserError` for a file that cannot be read. */
  digestOfFile(path: string): string;
  /** An `efg` command that works as printed. */
  efgCommand(args: string[]): string;
}

/** What is known about whoever sends the session's prompts. */
export interface User {
  /** An agent's shell started the host, so no person does. */
  isAgent: boolean;
  /** Undefined when the host does not say whether anybody can see a dialog. */
  isUnattended?: boolean;
  /** The slash command or skill of this name. */
  commandFile(name: string): { text: string; changedAt: number } | undefined;
  allowances(): Allowance[];
}

/** A rule that the user allows beyond one session: in the project at `root`, or without one for this run. */
export interface Allowance {
  rule: string;
  root?: string;
}

/** What the parts of the core work with during one event. */
export interface Context {
  state: SessionState;
  /** State that is too large to read at every event. */
  attachments: Attachments;
  world: World;
  policy: Policy;
}
