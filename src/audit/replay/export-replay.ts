// Decides again, under any contract, on what a session's hashed receipts recorded.
// A receipt has a call's tool and tags, but no command or target. So the core decides twice: with only the lines that
// certainly apply, and with every other line widened until it might. Where the two differ, the answer is unknown.
import { bindContract } from "../../contract/bind.ts";
import { type Contract, type Line, quoteLine, RULE_LISTS, ruleId, termsOf } from "../../contract/contract.ts";
import type { Layer } from "../../contract/policy.ts";
import type { Step } from "../../effects/effect.ts";
import type { Decision, Reason } from "../../engine/decision.ts";
import { toolStep } from "../../engine/judge.ts";
import { memoize } from "../../formats/memoize.ts";
import { advance } from "../../session/advance.ts";
import { eventBefore } from "../../session/explanation.ts";
import type { World } from "../../session/world.ts";
import type { History } from "../../store/history.ts";
import type { Receipt } from "../../store/records.ts";
import { memoryAttachments } from "../../store/session.ts";
import { pastWorlds, type ReplayTerms } from "../../world/past-world.ts";
import { wordsFrom } from "../receipts/contract-words.ts";
import { describeReceipt, REASON_WORDS } from "../receipts/timeline.ts";
import { shortRule } from "./grounds.ts";
import type { Ground, Replayed } from "./report-format.ts";

interface Decided {
  decision: Replayed["decision"];
  grounds: Pick<Ground, "rule" | "detail">[];
}

/** A line of the contract as a rule that a receipt can be tried on. */
interface StandIn {
  list: "forbidden" | "requires_user" | "allowed";
  text: string;
  /** The line in words. */
  rule: string;
  isCertain: boolean;
}

const SHELL_TOOLS = ["Bash", "PowerShell", "Monitor"];
/** A qualifier that narrows a rule, as a name or a reason does not. */
const NARROWING = /\s!?(?!name:|why:)[\w-]+:/i;

/** These hold under every contract. */
const OWN_REASONS: Partial<Record<Reason, StandIn["list"]>> = {
  self_approval: "forbidden",
  guard_change: "requires_user",
};

/** Each call and each claim, as `balanced` would decide before any approval. */
export function replayReceipts({ ref, receipts }: History, terms: ReplayTerms): Replayed[] {
  const contracts = Object.values(terms.contracts).filter((contract) => contract !== undefined);
  const words = wordsFrom(contracts);
  const world = pastWorlds({ ...terms, contracts: {}, allowances: [] })(terms.settings.home);
  return receipts.flatMap((receipt): Replayed | [] => {
    const isClaim = receipt.reasons?.some(
      (reason) => reason === "completion_verified" || reason === "completion_unverified",
    );
    if (receipt.event !== "before_tool" && !isClaim) return [];
    const { what, details } = describeReceipt(receipt, words);
    const wasInForce = contracts.some(
      ({ ref, version }) => receipt.contract.ref === ref && receipt.contract.version === version,
    );
    const decided = isClaim
      ? recordedClaim(receipt, wasInForce, details)
      : decideCall(receipt, contracts, wasInForce, world);
    const kind = isClaim ? "claim" : "call";
    const operation = isClaim ? "claim(s)" : `call(s) of ${receipt.programs?.[0] ?? receipt.tool}`;
    const grounds = decided.grounds.map((ground) => ({ ...ground, name: shortRule(ground.rule), operation }));
    const whereabouts = { key: receipt.hash, at: Date.parse(receipt.at), session: ref, project: "" };
    return { kind, ...whereabouts, text: what, decision: decided.decision, grounds };
  });
}

function recordedClaim({ would, decision, reasons = [] }: Receipt, wasInForce: boolean, details: string[]): Decided {
  if (!wasInForce) return { decision: "unknown", grounds: [] };
  // An unverified claim stands if nothing is owed for it, as after a turn that changed nothing.
  const wasOwed = (would ?? decision) === "continue_verification" || reasons.includes("continuation_cap_reached");
  if (!wasOwed || reasons.includes("completion_verified")) return { decision: "continue", grounds: [] };
  return { decision: "continue_verification", grounds: [{ rule: "completion_evidence", detail: details.join("; ") }] };
}

function decideCall(receipt: Receipt, contracts: Contract[], wasInForce: boolean, world: World): Decided {
  const { tool = "", reasons = [] } = receipt;
  const own = reasons.flatMap((reason): StandIn | [] => {
    const list = OWN_REASONS[reason];
    return list ? { list, text: `tool:${tool}`, rule: REASON_WORDS[reason] ?? reason, isCertain: true } : [];
  });
  const standIns = [...own, ...contracts.flatMap((contract) => standInsFor(contract, receipt, wasInForce))];
  const least = decideUnder(
    standIns.filter(({ isCertain }) => isCertain),
    receipt,
    world,
    "",
  );
  // Under the same contract, the receipt holds the decision itself.
  if (wasInForce && !reasons.includes("approved_by_user")) {
    const decision = receipt.would ?? receipt.decision ?? "continue";
    return { decision, grounds: decision === least.decision ? least.grounds : [] };
  }
  const most = decideUnder(standIns, receipt, world, "The receipt holds no command, path, host or ref to try this on.");
  return most.decision === least.decision ? least : { decision: "unknown", grounds: most.grounds };
}

function standInsFor(contract: Contract, receipt: Receipt, wasInForce: boolean): StandIn[] {
  const { rules, include, exclude } = termsOf(contract);
  const { tool = "", reasons = [] } = receipt;
  const ofRules = rules.flatMap((line): StandIn | [] => {
    const { rule } = line;
    const isOnCommand = rule.kind !== "action" && rule.kind !== "tool" && rule.kind !== "prose";
    if (isOnCommand && !SHELL_TOOLS.includes(tool)) return [];
    const isWhole = rule.kind === "prose" || !(isOnCommand || NARROWING.test(line.text));
    const text = isOnCommand ? `tool:${tool}` : isWhole ? line.text : line.text.slice(0, line.text.search(NARROWING));
    const list = line.list === "must_not" ? "forbidden" : line.list;
    return { list, text, rule: quoteLine(line), isCertain: isWhole || wasMet(line, receipt) };
  });
  const onChanges = (list: StandIn["list"], rule: string, isCertain: boolean): StandIn[] =>
    ["action:write", "action:delete"].map((text) => ({ list, text, rule, isCertain }));
  // A receipt names only the first line of the list that a path was outside, so the rest may have been different.
  const wasOutside = wasInForce && reasons.includes("outside_scope");
  return [
    ...ofRules,
    ...exclude.flatMap((line) => onChanges("forbidden", quoteLine(line), wasMet(line, receipt))),
    ...(include.length > 0 ? onChanges("requires_user", REASON_WORDS.outside_scope ?? "", wasOutside) : []),
  ];
}

/** Whether the live guard stopped this call for a line with the same text. */
function wasMet({ list, text }: Line, { would, decision, rule_ids = [] }: Receipt): boolean {
  const wasStopped = (would ?? decision) === "block" || (would ?? decision) === "ask";
  const lists = list === "exclude" ? [list] : RULE_LISTS;
  return wasStopped && lists.some((each) => rule_ids.includes(ruleId(each, text)));
}

const bindingOf = memoize((authorization) =>
  bindContract({
    objective: "Replay",
    primary_object: "Receipts",
    delivery_surface: ["None"],
    authorization: JSON.parse(authorization),
  }),
);

function decideUnder(standIns: StandIn[], { tool = "", tags = [] }: Receipt, world: World, detail: string) {
  const textsIn = (wanted: StandIn["list"]) => standIns.flatMap(({ list, text }) => (list === wanted ? text : []));
  const lists = {
    forbidden: textsIn("forbidden"),
    requires_user: textsIn("requires_user"),
    allowed: textsIn("allowed"),
  };
  const layer: Layer = { name: "project", file: "", binding: bindingOf(JSON.stringify(lists)), mode: "balanced" };
  const steps: Step[] = [
    toolStep(
      tool,
      tags.map((tag) => ({ tag })),
    ),
  ];
  const event = eventBefore({ tool, kind: "bookkeeping", cwd: world.placesOf().root });
  const stored = { state: undefined, attachments: memoryAttachments() };
  const { ruling } = advance(stored, event, { ...world, layersFor: () => [layer], stepsOf: () => steps }).outcome;
  const met = standIns.filter(({ list, text }) =>
    ruling?.findings.some(({ line }) => line?.list === list && line.text === text),
  );
  const decision: Decision = ruling?.decision ?? "continue";
  return { decision, grounds: [...new Set(met.map(({ rule }) => rule))].map((rule) => ({ rule, detail })) };
}
