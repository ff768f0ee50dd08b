// Takes what the user says, and what the agent offers, into the session's record of the user's word.
import { parseRule } from "../contract/rule.ts";
import { isFinerTag } from "../effects/effect.ts";
import { branchesNow } from "../effects/git/repository.ts";
import { overlayOn } from "../effects/overlay.ts";
import { resolvePath } from "../effects/paths.ts";
import { parseApproval } from "../engine/approval-command.ts";
import type { AfterToolEvent, PromptEvent, StopEvent } from "../hosts/host-event.ts";
import { type Approval, ageQuestions, answerApproval, latestQuestions } from "./approvals.ts";
import { carriedOver, type Grant, grantsFor, tagOf, withGrants, withoutWithdrawn } from "./grants.ts";
import { isNews, signed } from "./notices.ts";
import { type Conclusion, joinConclusions } from "./outcome.ts";
import { describeGranted } from "./questions.ts";
import { limitsAfter, rulesOf } from "./requests/limits.ts";
import { isRevokedBy } from "./requests/lines.ts";
import { type Offer, readOffer } from "./requests/offers.ts";
import { type PromptReading, readDialog, readPrompt } from "./requests/prompt.ts";
import type { Limit, Reading } from "./requests/request.ts";
import { type Word, wordOf } from "./word.ts";
import type { Context } from "./world.ts";

const MAX_RULES = 50;
const STARTED_BY_AGENT = "an agent's shell started this session, so its prompts grant and approve nothing.";

export function hearUser(context: Context, event: PromptEvent): Conclusion {
  const word = wordOf(context);
  const { user } = context.world;
  word.isUnattended = user.isUnattended;
  const commandText = (name: string) => textOfCommand(context, event, name);
  const reading = readPrompt(event.text, { offer: word.offer, commandText });
  if (reading.isEmpty) return {};
  if (user.isAgent) return hearAgent(context, reading, event.cwd);

  const isYesToGuard = reading.isYes && word.offer?.putsQuestion === true;
  // A yes to the guard only lets the turn go on, so what was granted for it still stands.
  const isAnswer = isYesToGuard || parseApproval(event.text) !== undefined;
  const isYesToAgent = reading.isYes && word.offer?.asks === true;
  word.offer = undefined;
  // "Try again" asks for the same once more, and a yes to a side question leaves what is still to be done.
  const stays = ({ isUsed, source }: Grant) => reading.isRetry || (isYesToAgent && source === "request" && !isUsed);
  if (!isAnswer) Object.assign(word, { grants: carriedOver(word.grants, stays), delegating: [] });
  const answered = answerApproval(context, event.text, { isYes: reading.isYes, isYesToGuard });
  if (!isAnswer) ageQuestions(context.state);
  // One yes to "Shall I open a pull request?" must not count twice, as an approval and as a request.
  const approved = context.state.approvals.find(({ code }) => code === answered.approval?.code)?.acts ?? [];
  const requests = reading.requests.filter(({ operation }) => !approved.includes(operation));
  const heard = take(context, { ...reading, requests }, event.cwd, isAnswer);
  return joinConclusions(answered, { ...heard, ...takeLines(context, reading) });
}

/** Such a prompt can still rule things out. */
function hearAgent(context: Context, reading: PromptReading, cwd: string): Conclusion {
  const heard = take(context, { ...reading, requests: [] }, cwd, false);
  const wouldGrant = reading.requests.length + reading.allow.length + context.state.approvals.length > 0;
  return wouldGrant && isNews(context, STARTED_BY_AGENT) ? { ...heard, toUser: [signed(STARTED_BY_AGENT)] } : heard;
}

export function hearDialog(context: Context, { answers = [], approvedPlan, cwd }: AfterToolEvent): Conclusion {
  if (context.world.user.isAgent) return {};
  // Approving a plan is how a user moves on from "only look".
  return take(context, readDialog(answers, approvedPlan), cwd, approvedPlan === undefined);
}

export function hearOffer(context: Context, { message }: StopEvent): void {
  const offer = readOffer(message);
  const questions = latestQuestions(context.state.approvals);
  const putsQuestion = questions.length > 0 && !offer.isOpen && passesOn(questions, offer, message);
  const isWorthKeeping =
    offer.asks || putsQuestion || [offer.requests, ...Object.values(offer.options)].flat().length > 0;
  wordOf(context).offer = isWorthKeeping ? { ...offer, putsQuestion } : undefined;
}

/** Whether the agent's message puts the guard's questions to the user. */
function passesOn(questions: Approval[], offer: Offer, message: string): boolean {
  const operations = questions.flatMap(({ acts = [] }) => acts);
  // Any change to any system is a `change_server`, so an offer of one must also name the command.
  const namesThem = questions.every(({ line }) => line.split(" ", 2).some((word) => message.includes(word)));
  const offersThem =
    operations.length > 0 &&
    (namesThem || !operations.includes("change_server")) &&
    operations.every((act) => offer.requests.some(({ operation }) => operation === act));
  const names = questions.flatMap(({ line }) => line.toLowerCase().match(/[a-z]{4,}/g) ?? []);
  const isAboutThem = [...names, "efg", "guard"].some((name) => message.toLowerCase().includes(name));
  const asksAboutThem = (offer.asksApproval && isAboutThem) || (offer.asksToGoOn && describes(message, questions));
  return offersThem || asksAboutThem;
}

/** The last command in the message must be one of theirs, since "Shall I run it?" is about that one. */
function describes(message: string, questions: Approval[]): boolean {
  const isAbout = (text: string, { line }: Approval) => marksOf(line).some((mark) => text.includes(mark));
  const command = message.match(/`[^`\n]+`/g)?.findLast((code) => code.includes(" ") && !/\befg\b/.test(code));
  const endsWithOther = command !== undefined && !questions.some((question) => isAbout(command, question));
  return !endsWithOther && questions.every((question) => isAbout(message, question));
}

/** What shows that a message is about this very question: the guard, its command, or a file or server that it names. */
function marksOf(line: string): string[] {
  return ["by the guard", line.split(" ", 2).join(" "), ...(line.match(/\w[\w-]*(?:[./][\w-]+)+/g) ?? [])];
}

/** `isSameTask` keeps the limits that a new message would end. */
function take(
  context: Context,
  reading: Reading & Partial<PromptReading>,
  cwd: string,
  isSameTask: boolean,
): Conclusion {
  const word = wordOf(context);
  const { requests, limits, forbid = [], only = [] } = reading;
  const branch = requests.length > 0 ? branchAt(context, cwd) : undefined;
  const granted = grantsFor(requests, branch, context.world.session.hash);
  word.grants = withGrants(
    withoutWithdrawn(word.grants, limits),
    withoutWithdrawn(granted, limits.filter(isNotOnEdits)),
  );
  word.allow = word.allow.filter((rule) => !limits.some((limit) => mayContradict(limit, rule)));
  word.limits = limitsAfter(word.limits, reading, isSameTask).slice(-MAX_RULES);
  word.forbid = joined(word.forbid, forbid);
  word.only = joined(word.only, only);
  return limits.length + forbid.length + only.length > 0 ? { heard: { limits, forbid, only } } : {};
}

function takeLines(context: Context, { allow, revoke, lists, faults }: PromptReading): Conclusion {
  const word = wordOf(context);
  const told = faults.map(signed);
  if (revoke) told.push(signed(revokeFrom(word, revoke) > 0 ? "revoked." : "nothing like that stands granted."));
  word.allow = joined(word.allow, allow);
  word.limits = word.limits.filter((limit) => !rulesOf(limit).every((rule) => allow.includes(rule)));
  if (allow.length > 0) told.push(signed(`allowed for this session: ${allow.join(", ")}.`));
  if (lists) told.push(signed(`granted: ${describeGranted(context).join("; ") || "nothing"}.`));
  return told.length > 0 ? { toUser: told } : {};
}

/** Takes back what these rules allow, or with none all that stands granted. Says how many entries went. */
export function revokeFrom(word: Word, rules: string[]): number {
  const before = word.grants.length + word.allow.length;
  word.allow = word.allow.filter((rule) => !isRevokedBy(rules, rule));
  word.grants = word.grants.filter(({ operation }) => !isRevokedBy(rules, `action:${tagOf(operation)}`));
  return before - word.grants.length - word.allow.length;
}

/** "Don't change anything, just push" still asks for the push. */
function isNotOnEdits({ operation }: Limit): boolean {
  return operation !== "edit";
}

/** A broad allowance, such as `publish`, may hold what the limit rules out. */
function mayContradict(limit: Limit, allowed: string): boolean {
  const [rule, ...ruledOut] = [allowed, ...rulesOf(limit)].map(parseRule);
  if (rule?.kind !== "action" || !isFinerTag(rule.tag)) return true;
  return ruledOut.some((other) => other.kind === "action" && other.tag === rule.tag);
}

/** `null` for a command that the session may have written itself. */
function textOfCommand(context: Context, event: PromptEvent, name: string): string | null | undefined {
  const { since, ownCommands } = wordOf(context);
  const { user, session } = context.world;
  if (ownCommands.includes(session.hash(name.replace(/^.*:/, "").toLowerCase()))) return null;
  if (event.commandText !== undefined) return event.commandText;
  const file = user.commandFile(name);
  return file && file.changedAt > since ? null : file?.text;
}

function branchAt({ world: { facts } }: Context, cwd: string): string | undefined {
  return branchesNow(resolvePath(cwd, null, facts), overlayOn(facts))()?.current ?? undefined;
}

function joined(standing: string[], added: string[]): string[] {
  return [...new Set([...standing, ...added])].slice(-MAX_RULES);
}
