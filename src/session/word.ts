// The user's word within one session: what stands granted and what is ruled out, as rules and never as their text.
import type { Line } from "../contract/contract.ts";
import type { Step } from "../effects/effect.ts";
import type { Finding } from "../engine/ruling.ts";
import type { AfterToolEvent, BeforeToolEvent, HostEvent } from "../hosts/host-event.ts";
import type { Grant } from "./grants.ts";
import { hearDialog } from "./hearing.ts";
import type { AnalysedCall, Conclusion } from "./outcome.ts";
import { finishOpening, type Permission, permissionFor } from "./permission.ts";
import type { Offer } from "./requests/offers.ts";
import { readDelegation } from "./requests/prompt.ts";
import type { Limit } from "./requests/request.ts";
import type { Context } from "./world.ts";

export interface Word {
  /** When the session began. A command file that is newer may be the agent's work. */
  since: number;
  /** Keyed hashes of the names of the commands and skills that the session has written. */
  ownCommands: string[];
  /** The host has said that nobody is there to see a dialog. */
  isUnattended?: boolean;
  /** They count under `unless:asked`. */
  grants: Grant[];
  /** From `efg allow` lines. They count under any rule in `requires_user`. */
  allow: string[];
  /** Limits in prose, and from `efg forbid` and `efg only` lines. */
  limits: Limit[];
  forbid: string[];
  only: string[];
  /** From `efg rule add --session`: the lines of each command. */
  tightened?: Line[][];
  /** By keyed hash of its id, what each subagent's task ruled out. */
  delegated: Record<string, Limit[]>;
  /** The tasks whose subagents have not been seen yet, oldest first. */
  delegating: { call?: string; limits: Limit[] }[];
  /** What the agent's last message offered. `putsQuestion` if it passed on the guard's own. */
  offer?: Offer & { putsQuestion: boolean };
}

/** What one message has newly ruled out. */
export type HeardLimits = Pick<Word, "limits" | "forbid" | "only">;

const COMMAND_FILE = /\/(?:(?:commands|prompts)\/(?:.+\/)?([^/]+)\.md|skills\/([^/]+)(?:\/SKILL\.md)?)$/i;
const MAX_REMEMBERED = 100;

export function newWord(since: number): Word {
  const lists = { ownCommands: [], grants: [], allow: [], limits: [], forbid: [], only: [], delegating: [] };
  return { since, delegated: {}, ...lists };
}

/** A state that an older version stored has none. */
export function wordOf({ state, world }: Pick<Context, "state" | "world">): Word {
  state.word ??= newWord(world.now);
  return state.word;
}

/** A quick test that keeps an ordinary session from loading the code of its layer. */
export function hasLimits({ forbid, only, limits, delegated, tightened = [] }: Word, agent = ""): boolean {
  return forbid.length + only.length + limits.length + tightened.length + (delegated[agent]?.length ?? 0) > 0;
}

/** Limits and the agent's offer outlast the end of a session, since a headless run ends after every turn. */
export function endGrants(context: Context): void {
  Object.assign(wordOf(context), { grants: [], allow: [] });
}

/** Weighs a call's findings against the user's word. Nothing is loaded for a call that meets no rule. */
export function weighWord(context: Context, analysed: AnalysedCall): Permission {
  let permission: Permission | undefined;
  return {
    excuses(finding: Finding) {
      if (finding.line?.list !== "requires_user") return false;
      permission ??= permissionFor(context, analysed);
      return permission.excuses(finding);
    },
    use: () => permission?.use() ?? [],
  };
}

/** For a call that was not refused. */
export function noteCallStart(context: Context, event: BeforeToolEvent, { id, steps }: AnalysedCall): void {
  if (event.kind !== "before_tool") return;
  const written = steps.flatMap(commandsWrittenBy).map(context.world.session.hash);
  const word = wordOf(context);
  if (written.length > 0) word.ownCommands = [...new Set([...word.ownCommands, ...written])].slice(-MAX_REMEMBERED);
  if (event.delegatedPrompt === undefined || (id !== undefined && word.delegating.some(({ call }) => call === id)))
    return;
  // A subagent cannot hand on more than it may do itself.
  const inherited = event.agentId === undefined ? [] : word.delegated[context.world.session.hash(event.agentId)];
  const limits = [...(inherited ?? []), ...readDelegation(event.delegatedPrompt)];
  word.delegating = [...word.delegating, { call: id, limits }].slice(-MAX_REMEMBERED);
}

export function noteCallEnd(context: Context, event: AfterToolEvent, analysed: AnalysedCall): Conclusion {
  const word = wordOf(context);
  if (word.grants.some(({ openedBy }) => openedBy === analysed.input)) finishOpening(word, event, analysed);
  if (event.delegatedPrompt !== undefined) {
    const heard = word.delegating.find(({ call }) => call !== undefined && call === analysed.id)?.limits;
    word.delegating = word.delegating.filter(({ call }) => call !== analysed.id);
    if (event.startedAgentId !== undefined) {
      const parent = event.agentId === undefined ? [] : word.delegated[context.world.session.hash(event.agentId)];
      const limits = heard ?? [...(parent ?? []), ...readDelegation(event.delegatedPrompt)];
      delegate(word, context.world.session.hash(event.startedAgentId), limits);
    }
  }
  const isAnswer = event.answers !== undefined || event.approvedPlan !== undefined;
  return isAnswer ? hearDialog(context, event) : {};
}

/** No event ties a subagent to its task until the call that started it ends, so until then they pair up in order. */
export function noteSubagent(context: Context, event: HostEvent, agent: string): void {
  const word = wordOf(context);
  if (agent in word.delegated || event.kind === "subagent_stop") return;
  const task = word.delegating.shift();
  if (task) delegate(word, agent, task.limits);
  else if (event.kind === "prompt") delegate(word, agent, readDelegation(event.text));
}

function delegate(word: Word, agent: string, limits: Limit[]): void {
  word.delegated = Object.fromEntries(Object.entries({ ...word.delegated, [agent]: limits }).slice(-MAX_REMEMBERED));
}

function commandsWrittenBy({ effects }: Step): string[] {
  return effects.flatMap(({ tag, path }) => {
    const match = tag === "write" && path ? COMMAND_FILE.exec(path.path) : null;
    return (match?.[1] ?? match?.[2])?.toLowerCase() ?? [];
  });
}
