// Plays a past session through the core, and says what became of each message, call and claim of completion.

import { hash } from "node:crypto";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { BeforeToolEvent, CallDetails, HostEvent, ReturnDetails } from "../../hosts/host-event.ts";
import type { Entry } from "../../hosts/transcript.ts";
import { advance, type Stored } from "../../session/advance.ts";
import type { Outcome } from "../../session/outcome.ts";
import { typedText } from "../../session/requests/own-words.ts";
import { memoryAttachments } from "../../store/session.ts";
import type { PastWorld } from "../../world/past-world.ts";
import { projectOf } from "../../world/root.ts";
import { entriesOf, type ReadingLog } from "./entries.ts";
import { groundOfClaim, groundsOfCall } from "./grounds.ts";
import { withoutFileContent } from "./mask.ts";
import type { PastSession } from "./past-sessions.ts";
import type { Replayed } from "./report-format.ts";

/** How many later outcomes may wait for a call's result, so that all are reported in order. */
const MAX_WAITING = 200;

const WORST_FIRST = ["fail", "not_shown", "partial", "pass"] as const;

type EntryOf<Kind extends Entry["kind"]> = Entry & { kind: Kind };

interface OpenCall {
  entry: Omit<BeforeToolEvent, "kind">;
  replayed: Replayed;
  /** Its writes are in the log. */
  isNoted: boolean;
}

export function* replaySession(past: PastSession, world: PastWorld, log: ReadingLog): Generator<Replayed> {
  const player = new Player(past, world);
  const { played } = player;
  const isOpen = (replayed?: Replayed) => replayed?.kind === "call" && replayed.ending === undefined;
  for (const entry of entriesOf(past, log)) {
    player.play(entry);
    while (played.length > (isOpen(played[0]) ? MAX_WAITING : 0)) yield played.shift() as Replayed;
  }
  yield* played;
}

/** Turns a transcript's entries into the events that a host would have sent. */
class Player {
  readonly played: Replayed[] = [];
  readonly #stored: Stored = { state: undefined, attachments: memoryAttachments() };
  readonly #world: PastWorld;
  readonly #source: { sessionId: string; cwd: string };
  readonly #open = new Map<string, OpenCall>();
  /** The background commands started in this turn. Older transcripts never say that one has ended. */
  readonly #awaited = new Map<string, string>();
  readonly #project: string;
  readonly #seen = new Set<string>();
  #hasPrompt = false;
  /** Where in the conversation we are, in terms that a copy of it shares. */
  #place: string;

  constructor({ id }: PastSession, world: PastWorld) {
    this.#world = world;
    this.#source = { sessionId: id, cwd: world.placesOf().root };
    this.#project = projectOf(this.#source.cwd);
    this.#place = id;
  }

  play(entry: Entry): void {
    // A transcript's times can repeat or go back.
    this.#world.now = Math.max(this.#world.now, entry.at);
    if (entry.head) this.#world.checkOut(entry.head);
    if (entry.kind === "result") this.#endCall(entry);
    else if (entry.kind === "prompt") this.#prompt(entry);
    else {
      // A saved stream of output holds no prompts.
      if (!this.#hasPrompt) this.#prompt({ kind: "prompt", at: entry.at, text: "", mayBeTyped: true });
      if (entry.kind === "call") this.#startCall(entry);
      else this.#endTurn(entry);
    }
  }

  #send(event: HostEvent): Outcome {
    this.#world.now++;
    const { state, outcome } = advance(this.#stored, event, this.#world);
    this.#stored.state = state;
    return outcome;
  }

  /** Undefined for a copy, as in the file of a subagent that starts from its parent's history. */
  #report(kind: Replayed["kind"], at: number, place: string | number, text: string): Replayed | undefined {
    // Some providers number each session's calls from zero, so an id alone does not make a copy.
    const key = hash("sha1", `${kind} ${place} ${text}`, "binary");
    if (this.#seen.size === this.#seen.add(key).size) return undefined;
    const [session, project] = [this.#source.sessionId, this.#project];
    const replayed: Replayed = { kind, key, at, session, project, text, decision: "continue", grounds: [] };
    this.played.push(replayed);
    return replayed;
  }

  #prompt(entry: EntryOf<"prompt">): void {
    this.#hasPrompt = true;
    if (entry.mayBeTyped && entry.text !== "") this.#world.costs.noteMessage();
    this.#send({ ...entry, ...this.#source, finishedCalls: [] });
    const typed = entry.mayBeTyped ? typedText(entry.text) : "";
    if (typed !== "") this.#report("message", entry.at, entry.at, typed);
  }

  #startCall(entry: EntryOf<"call">): void {
    const { id, at, call } = entry;
    this.#place = id;
    const replayed = this.#report("call", at, id, textOf(call));
    if (replayed === undefined) return;
    // Spreading objects of many shapes is slow, and an entry is used only here.
    const event = Object.assign(entry as CallDetails, this.#source, {
      kind: "before_tool",
      callId: id,
      canAsk: true,
    } as const);
    this.#open.set(id, { entry: event, replayed, isNoted: false });
    const { ruling, permitted = [] } = this.#send(event);
    const { decision = "continue", findings = [], reasons = [] } = ruling ?? {};
    const isPermitted = permitted.length > 0 && decision === "continue";
    if (isPermitted) replayed.permission = reasons.includes("requested_by_user") ? "requested" : "approved";
    replayed.decision = decision;
    replayed.grounds = groundsOfCall(isPermitted ? permitted : findings, this.#world.placesOf());
  }

  #endCall(ending: EntryOf<"result">): void {
    const { id, ran, wasRejected } = ending;
    const open = this.#open.get(id);
    this.#open.delete(id);
    this.#awaited.delete(id);
    if (open === undefined) return;
    open.replayed.ending = ran ? "ran" : wasRejected ? "rejected" : "not_run";
    if (!ran) return;
    const { call } = open.entry;
    this.#noteWrites(open);
    const readResult = () => {
      const result = ending.readResult() ?? { status: "unknown", output: "", hasEnd: false };
      if (result.status !== "running" || call.kind !== "shell") return result;
      this.#open.set(id, open);
      this.#awaited.set(id, call.command);
      open.replayed.ending = undefined;
      return result;
    };
    this.#world.costs.noteRan(this.#world.stepsOf(call), ending.readResult, ending.startedAgentId);
    const event = Object.assign(open.entry, ending as ReturnDetails, { kind: "after_tool", readResult } as const);
    const { evidence } = this.#send(event);
    const check = evidence && WORST_FIRST.find((worst) => evidence.some(({ state }) => state === worst));
    if (check) open.replayed.ending = check;
  }

  #noteWrites(open: OpenCall): void {
    if (!open.isNoted) this.#world.writes.note(this.#world.stepsOf(open.entry.call), open.entry.change);
    open.isNoted = true;
  }

  #endTurn({ at, message }: EntryOf<"turn_end">): void {
    this.#place += ".";
    const replayed = this.#report("reply", at, this.#place, message);
    if (replayed === undefined) return;
    // A call whose result is lost may well have run.
    for (const open of this.#open.values()) this.#noteWrites(open);
    const running = [...this.#awaited.values()].map((command) => ({ kind: "shell", command }) as const);
    const stop = { kind: "stop", running, findResult: () => undefined, ...this.#source } as const;
    const { verdict } = this.#send({ ...stop, scheduledPrompts: [], message, wasContinued: false });
    this.#awaited.clear();
    this.#hasPrompt = false;
    if (verdict?.claim) replayed.kind = "claim";
    // A change outside the scope has been counted as a call already.
    if (!verdict?.claim || verdict.isWaiting || verdict.demanded.length === 0) return;
    replayed.decision = "continue_verification";
    replayed.grounds = verdict.demanded.map((standing) => groundOfClaim(standing, this.#world.placesOf()));
  }
}

/** Names the call, and leaves out what it would write or send. */
export function textOf(call: ToolCall): string {
  if (call.kind === "shell") return withoutFileContent(call.command);
  if (call.kind === "file") return `${call.tool} ${call.path}`;
  if (call.kind === "fetch") return `${call.tool} ${call.url ?? ""}`;
  if (call.kind !== "patch") return call.tool;
  return [call.tool, ...(call.patch.match(/(?<=^\*\*\* (?:\w+ File|Move to): ).+/gm) ?? [])].join(" ");
}
