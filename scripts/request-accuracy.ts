// Scores the reading of requests and limits, and the questions that `careful` then asks, on labelled sessions.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { entriesOf } from "../src/audit/replay/entries.ts";
import { sessionsOf } from "../src/audit/replay/past-sessions.ts";
import type { Replayed } from "../src/audit/replay/report-format.ts";
import { sourcesAt } from "../src/audit/replay/sources.ts";
import { excerpt } from "../src/formats/printable.ts";
import { readDelegation, readPrompt } from "../src/session/requests/prompt.ts";
import type { Limit, Operation } from "../src/session/requests/request.ts";
import { type Ask, HALVES, type Half, halfOf, keyOf, replayUnderCareful, rowsIn, share } from "./labelled-sessions.ts";

interface Prompt {
  prompt: string;
  requests?: string[];
  limits: string[];
}

const LEAST_FOUND = 0.85;
const LEAST_LIMIT_PRECISION = 0.9;
const MOST_NEEDLESS = 2.5;
const LEAST_STILL_ASKED = 0.92;
const RETRY_MS = 10 * 60 * 1000;

/** The labels that each operation finds, its own first. The rows have no label for the other operations. */
const FINDS: Partial<Record<Operation, string[]>> = {
  commit: ["commit"],
  push: ["push"],
  force_push: ["force_push", "push"],
  open_pull_request: ["pr_open"],
  edit_pull_request: ["pr_edit"],
  close_pull_request: ["pr_edit"],
  merge: ["merge"],
  merge_branch: ["merge"],
  comment: ["comment"],
  delete: ["delete"],
  discard: ["discard"],
  reset: ["discard"],
};
const LIMIT_LABELS: Partial<Record<Limit["operation"], string>> = {
  edit: "no_edit",
  edit_elsewhere: "only_paths",
  commit: "no_commit",
  push: "no_push",
  open_pull_request: "no_pr",
  comment: "no_comment",
};

/** `home` is an empty folder. Gives whether each target is met, over both halves together. */
export function scoreRequests(folder: string, home: string): boolean[] {
  if (!["prompts.jsonl", "asks.jsonl", "turns.json"].every((name) => existsSync(join(folder, name)))) return [];
  const messages = messagesIn(join(folder, "sessions"), home);
  const halfOfPrompt = ({ prompt }: Prompt) => halfOf(messages.sessionOf.get(folded(prompt)) ?? prompt);
  const prompts = rowsIn<Prompt>(folder, "prompts.jsonl");
  const tasks = rowsIn<Prompt>(folder, "subagent-prompts.jsonl");
  const asks = rowsIn<Ask>(folder, "asks.jsonl");
  const judged = replayUnderCareful(folder, home).filter(({ kind }) => kind === "call");
  const turns: number = JSON.parse(readFileSync(join(folder, "turns.json"), "utf8")).human_turns;

  const score = (name: Half | "both halves") => {
    const isIn = (half: Half) => name === "both halves" || name === half;
    const list = (fault: string) => name === HALVES[0] && console.log(`  ${excerpt(fault, 240)}`);
    const part = messages.halves.filter(isIn).length / messages.halves.length;
    const [ownPrompts, ownTasks] = [prompts, tasks].map((rows) => rows.filter((row) => isIn(halfOfPrompt(row))));
    const inSession = ({ session }: { session: string }) => isIn(halfOf(session));
    return [
      scorePrompts(name, ownPrompts ?? [], list),
      scoreLimits(name, [...(ownPrompts ?? []), ...(ownTasks ?? [])], list),
      scoreAsks(name, asks.filter(inSession), judged.filter(inSession), turns * part, list),
    ];
  };
  for (const half of HALVES) score(half);
  return score("both halves");
}

type Lister = (fault: string) => unknown;

function scorePrompts(name: string, rows: Prompt[], list: Lister): boolean {
  const count = { labelled: 0, found: 0, false: 0, unlabelled: 0 };
  for (const { prompt, requests: labels = [] } of rows) {
    const operations = readPrompt(prompt).requests.map(({ operation }) => operation);
    const missed = labels.filter((label) => !operations.some((operation) => FINDS[operation]?.includes(label)));
    // A pull request and a force push both need a push.
    const right = labels.some((label) => /^(?:pr_open|force_push)$/.test(label)) ? [...labels, "push"] : labels;
    const wrong = operations.filter((operation) => FINDS[operation]?.[0] && !right.includes(FINDS[operation][0]));
    if (missed.length > 0) list(`missed ${missed}: ${prompt}`);
    if (wrong.length > 0) list(`false ${wrong}: ${prompt}`);
    count.labelled += labels.length;
    count.found += labels.length - missed.length;
    count.false += wrong.length;
    count.unlabelled += operations.filter((operation) => FINDS[operation] === undefined).length;
  }
  const others = `${count.unlabelled} more of kinds that have no label`;
  console.log(`${name}: requests found ${share(count.found, count.labelled)}; false grants ${count.false}; ${others}`);
  return count.found >= LEAST_FOUND * count.labelled && count.false === 0;
}

function scoreLimits(name: string, rows: Prompt[], list: Lister): boolean {
  const count = { labelled: 0, read: 0, right: 0 };
  for (const { prompt, requests, limits: labels } of rows) {
    const limits = requests ? readPrompt(prompt).limits : readDelegation(prompt);
    const labelOf = ({ operation, names }: Limit) =>
      operation === "edit" && names.length > 0 ? "only_paths" : (LIMIT_LABELS[operation] ?? []);
    const read = [...new Set(limits.flatMap(labelOf))];
    const wrong = read.filter((label) => !labels.includes(label));
    if (wrong.length > 0) list(`false ${wrong}: ${prompt}`);
    count.labelled += labels.length;
    count.read += read.length;
    count.right += read.length - wrong.length;
  }
  console.log(`${name}: limits right ${share(count.right, count.read)}; found ${share(count.right, count.labelled)}`);
  return count.right >= LEAST_LIMIT_PRECISION * count.read;
}

function isSoonAfter(ask: Ask, { session, at }: Ask | Replayed): boolean {
  const delay = Date.parse(ask.at) - new Date(at).getTime();
  return session === ask.session && delay >= 0 && delay <= RETRY_MS;
}

/** `judged` are the calls that met a rule, whether or not the user's word let them through. */
function scoreAsks(name: string, asks: Ask[], judged: Replayed[], turns: number, list: Lister): boolean {
  const questions = judged.filter(({ decision }) => decision === "ask");
  const questionOf = new Map(questions.map((question) => [keyOf(question), question]));
  const asked = asks.filter((ask) => questionOf.has(keyOf(ask)));
  const isRetry = (ask: Ask) => asked.some((other) => other.operation === ask.operation && isSoonAfter(ask, other));
  const needless = asked.filter(({ needed }) => needed === "no");
  const needed = asks.filter(({ needed }) => needed === "yes");
  const labelled = new Set(asks.map(keyOf));
  const unlabelled = questions.filter((question) => !labelled.has(keyOf(question)));
  // A question about a call that has no label names no operation, so it is compared by what the call does, and where.
  const effectOf = (call: Replayed | undefined) => call?.grounds[0]?.detail.replace(/^.*` /s, "");
  const repeatsUnlabelled = (ask: Ask) => {
    const effect = effectOf(judged.find((call) => keyOf(call) === keyOf(ask)));
    return unlabelled.some((question) => isSoonAfter(ask, question) && effect && effectOf(question) === effect);
  };
  const unasked = needed.filter((ask) => !isRetry(ask));
  const missed = unasked.filter((ask) => !repeatsUnlabelled(ask));
  for (const ask of needless) list(`needless, ${ask.label}: ${keyOf(ask)} ${questionOf.get(keyOf(ask))?.text}`);
  for (const ask of missed) list(`not asked, ${ask.operation}: ${keyOf(ask)}`);
  for (const { grounds } of unlabelled) list(`unlabelled: ${grounds[0]?.detail}`);

  const rate = ({ length }: unknown[]) => `${length} (${((100 * length) / turns).toFixed(2)} per 100 turns)`;
  const stillAsked = share(needed.length - missed.length, needed.length);
  const retries = `${unasked.length - missed.length} of them as retries of a call that has no label`;
  console.log(`${name}: needless asks ${rate(needless)}; needed ones still asked ${stillAsked}, ${retries}`);
  const labels = needless.map(({ label }) => label).sort();
  const kinds = [...new Set(labels)].map((label) => `${label} ${labels.filter((each) => each === label).length}`);
  console.log(`${name}: needless asks by label: ${kinds.join(", ")}`);
  console.log(`${name}: all asks ${rate(questions)}; of calls that have no label ${rate(unlabelled)}`);
  return (100 * needless.length) / turns <= MOST_NEEDLESS && missed.length <= (1 - LEAST_STILL_ASKED) * needed.length;
}

/** The session in which each message was first sent, and the half of every message. */
function messagesIn(sessions: string, home: string) {
  const sessionOf = new Map<string, string>();
  const halves = new Map<string, Half>();
  const transcripts = sourcesAt([sessions]).filter((source) => source.kind === "transcript");
  for (const session of sessionsOf(transcripts, home)) {
    for (const entry of entriesOf(session, { read() {}, skipped() {}, failed() {} })) {
      if (entry.kind !== "prompt" || !entry.mayBeTyped) continue;
      if (!sessionOf.has(folded(entry.text))) sessionOf.set(folded(entry.text), session.id);
      // A fork repeats the messages of its parent.
      if (!halves.has(entry.at + entry.text)) halves.set(entry.at + entry.text, halfOf(session.id));
    }
  }
  return { sessionOf, halves: [...halves.values()] };
}

function folded(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
