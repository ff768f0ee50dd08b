// Plays past sessions through the core, and says what was decided about each call and each claim of completion.
import { hash } from "node:crypto";
import { quoteLine } from "../../contract/contract.ts";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { Places } from "../../engine/places.ts";
import type { Finding } from "../../engine/ruling.ts";
import { describeEffect } from "../../engine/wording.ts";
import { describeState } from "../../evidence/wording.ts";
import type { HostEvent } from "../../hosts/host-event.ts";
import type { Entry } from "../../hosts/transcript.ts";
import { advance, type Stored } from "../../session/advance.ts";
import type { Outcome } from "../../session/outcome.ts";
import { memoryAttachments } from "../../store/session.ts";
import type { Settings } from "../../workspace/settings.ts";
import { type PastWorld, pastWorlds, type TriedContracts } from "../../world/past-world.ts";
import { REASON_WORDS } from "../receipts/timeline.ts";
import { entriesOf, type ReadingLog } from "./entries.ts";
import type { PastSession } from "./past-sessions.ts";
import type { Ground, Replayed } from "./report-format.ts";

const MAX_GROUNDS = 8;

type Decided = Omit<Replayed, "at" | "session">;
type EntryOf<Kind extends Entry["kind"]> = Entry & { kind: Kind };

interface Listener extends ReadingLog {
  decided(replayed: Replayed): void;
}

/** The sessions must come oldest first: a resumed or forked one repeats earlier entries, which count where first seen. */
export function replaySessions(sessions: PastSession[], contracts: TriedContracts, settings: Settings, to: Listener) {
  const worldAt = pastWorlds(contracts, settings);
  const seen = new Set<string>();
  for (const past of sessions) {
    const player = new Player(past, worldAt(past.cwd));
    for (const entry of withoutCopies(entriesOf(past, to), past.id, seen)) {
      const decided = player.play(entry);
      if (decided) to.decided({ ...decided, at: entry.at, session: past.id });
    }
  }
}

/** Turns a transcript's entries into the events that a host would have sent. */
class Player {
  readonly #stored: Stored = { state: undefined, attachments: memoryAttachments() };
  readonly #world: PastWorld;
  readonly #source: { sessionId: string; cwd: string };
  /** The calls with no result yet. `isNoted` once their writes are in the log. */
  readonly #open = new Map<string, { entry: EntryOf<"call">; isNoted: boolean }>();
  /** The background commands started in this turn. Older transcripts never say that one has ended. */
  readonly #awaited = new Map<string, string>();
  #hasPrompt = false;

  constructor({ id }: PastSession, world: PastWorld) {
    this.#world = world;
    this.#source = { sessionId: id, cwd: world.placesOf().root };
  }

  play(entry: Entry): Decided | undefined {
    // A transcript's times can repeat or go back.
    this.#world.now = Math.max(this.#world.now, entry.at);
    if (entry.kind === "result") return void this.#endCall(entry);
    // A saved stream of output holds no prompts.
    if (entry.kind === "prompt" || !this.#hasPrompt) this.#prompt(entry.kind === "prompt" ? entry : undefined);
    if (entry.kind === "call") return this.#startCall(entry);
    return entry.kind === "turn_end" ? this.#endTurn(entry.message) : undefined;
  }

  #send(event: HostEvent): Outcome {
    this.#world.now++;
    const { state, outcome } = advance(this.#stored, event, this.#world);
    this.#stored.state = state;
    return outcome;
  }

  #prompt(entry: EntryOf<"prompt"> | undefined): void {
    this.#hasPrompt = true;
    if (entry?.mayBeTyped) this.#world.costs.noteMessage();
    this.#send({ text: "", mayBeTyped: true, ...entry, ...this.#source, kind: "prompt", finishedCalls: [] });
  }

  #startCall(entry: EntryOf<"call">): Decided {
    this.#open.set(entry.id, { entry, isNoted: false });
    const { ruling } = this.#send({ ...entry, ...this.#source, kind: "before_tool", callId: entry.id, canAsk: true });
    const { decision = "continue", findings = [] } = ruling ?? {};
    const grounds = decision === "continue" ? [] : groundsOf(findings, this.#world.placesOf());
    return { kind: "call", decision, grounds, text: textOf(entry.call) };
  }

  #endCall(ending: EntryOf<"result">): void {
    const { id, ran } = ending;
    const open = this.#open.get(id);
    this.#open.delete(id);
    this.#awaited.delete(id);
    if (open === undefined || !ran) return;
    const { call } = open.entry;
    this.#noteWrites(open);
    const readResult = () => {
      const result = ending.readResult() ?? { status: "unknown", output: "", hasEnd: false };
      if (result.status !== "running" || call.kind !== "shell") return result;
      this.#open.set(id, open);
      this.#awaited.set(id, call.command);
      return result;
    };
    this.#world.costs.noteRan(this.#world.stepsOf(call), ending.readResult, ending.startedAgentId);
    this.#send({ ...open.entry, ...ending, ...this.#source, kind: "after_tool", callId: id, readResult });
  }

  #noteWrites(open: { entry: EntryOf<"call">; isNoted: boolean }): void {
    if (!open.isNoted) this.#world.writes.note(this.#world.stepsOf(open.entry.call));
    open.isNoted = true;
  }

  /** Undefined when the message claims nothing. */
  #endTurn(message: string): Decided | undefined {
    // A call whose result is lost may well have run.
    for (const open of this.#open.values()) this.#noteWrites(open);
    const running = [...this.#awaited.values()].map((command) => ({ kind: "shell", command }) as const);
    const stop = { kind: "stop", running, findResult: () => undefined, ...this.#source } as const;
    const { verdict } = this.#send({ ...stop, scheduledPrompts: [], message, wasContinued: false });
    // In the real session nobody was sent back, so the turn ends all the same.
    if (verdict?.sendsBack) this.#send({ ...stop, scheduledPrompts: [], message: "", wasContinued: true });
    this.#awaited.clear();
    this.#hasPrompt = false;
    if (verdict?.claim === undefined) return undefined;

    // A change outside the scope has been counted as a call already.
    const grounds = (verdict.sendsBack ? verdict.demanded : []).map((standing) => ({
      rule: quoteLine({ list: "evidence", text: standing.requirement.text }),
      detail: describeState(standing, this.#world.placesOf()),
    }));
    return {
      kind: "claim",
      text: message,
      decision: grounds.length > 0 ? "continue_verification" : "continue",
      grounds,
    };
  }
}

/** The first finding under each rule. */
export function groundsOf(findings: Finding[], places: Places): Ground[] {
  const grounds = new Map<string, Ground>();
  for (const { reason, line, step, effect } of findings) {
    const rule = line && reason !== "outside_scope" ? quoteLine(line) : (REASON_WORDS[reason] ?? reason);
    if (grounds.has(rule) || grounds.size === MAX_GROUNDS) continue;
    const route = step.route.length > 0 ? ` (run by ${step.route.join(", then ")})` : "";
    grounds.set(rule, {
      rule,
      detail: `\`${step.text}\`${route}${effect ? ` ${describeEffect(effect, places)}` : ""}`,
    });
  }
  return [...grounds.values()];
}

/** A copied prompt is still played, since what it asked for holds in the copy too. */
function* withoutCopies(entries: Iterable<Entry>, sessionId: string, seen: Set<string>): Generator<Entry> {
  let place = sessionId;
  for (const entry of entries) {
    if (entry.kind === "call") place = entry.id;
    if (entry.kind === "turn_end") place += ".";
    if (entry.kind === "result" || entry.kind === "prompt") {
      yield entry;
      continue;
    }
    // Some providers number each session's calls from zero, so an id alone does not make a copy.
    const text = entry.kind === "call" ? textOf(entry.call) : entry.message;
    const key = hash("sha1", `${entry.kind} ${place} ${text}`, "binary");
    if (seen.size < seen.add(key).size) yield entry;
  }
}

/** Names the call, and leaves out what it would write or send. */
export function textOf(call: ToolCall): string {
  if (call.kind === "shell") return call.command;
  if (call.kind === "file") return `${call.tool} ${call.path}`;
  if (call.kind === "fetch") return `${call.tool} ${call.url ?? ""}`;
  if (call.kind !== "patch") return call.tool;
  return [call.tool, ...(call.patch.match(/(?<=^\*\*\* (?:\w+ File|Move to): ).+/gm) ?? [])].join(" ");
}
