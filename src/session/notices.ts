// What the model is told about the policy, and what the user must be told about the guard's own state.
import { isAbsolute } from "node:path";
import { briefing } from "../contract/briefing.ts";
import { contractsIn, describeLayer, isStricter, type Layer, strictestOf } from "../contract/policy.ts";
import { ruleOn } from "../engine/ruling.ts";
import { listed } from "../formats/listed.ts";
import { excerpt } from "../formats/printable.ts";
import type { HostEvent } from "../hosts/host-event.ts";
import { recallLimits } from "./limits.ts";
import { type Conclusion, joinConclusions } from "./outcome.ts";
import { hasLimits, wordOf } from "./word.ts";
import type { Context } from "./world.ts";

const MAX_REMEMBERED = 500;

const LOST_STATE =
  "this session's working state could not be read, most likely because the key in the state folder was lost. " +
  "Uncommitted changes now count as the session's, and approvals and test runs must be repeated.";

/** A host may keep a variable from an earlier run, in a daemon that all its sessions share. */
const UNSET_IT = "If you did not mean that, unset it and restart the host, with any background process that it keeps.";

/** True the first time that a session meets `topic`. */
export function isNews({ state, world }: Context, topic: string): boolean {
  const hash = world.session.hash(topic);
  if (state.said.includes(hash)) return false;
  state.said = [...state.said, hash].slice(-MAX_REMEMBERED);
  return true;
}

/** A line for the user, who sees it among the host's own messages. */
export function signed(notice: string): string {
  return `Execution Fidelity Guard: ${notice}`;
}

export function briefModel(context: Context, listener: "agent" | "subagent", agent?: string): Conclusion {
  return joinConclusions(briefContracts(context, listener), briefLimits(context, agent));
}

function briefLimits(context: Context, agent?: string): Conclusion {
  const limits = hasLimits(wordOf(context), agent) && recallLimits(context, agent);
  return limits ? { toModel: [limits] } : {};
}

function briefContracts(context: Context, listener: "agent" | "subagent"): Conclusion {
  const contracts = agreedContracts(context);
  const [first] = contracts;
  if (first === undefined) return {};
  if (listener === "agent") context.state.briefed = hashesOf(contracts);
  const heading =
    "Execution Fidelity Guard holds this work to a contract " +
    `(${first.layer.mode} mode, ${context.world.session.ref}).`;
  const terms = contracts.flatMap(({ layer, contract }) => [
    ...(layer === first.layer ? [] : [`Also, from ${describeLayer(layer)} (${layer.mode} mode):`]),
    briefing(contract, contracts.length),
  ]);
  const closing =
    "If a call is refused, do not try another route to the same effect. Only the user changes the contract.";
  return { toModel: [[heading, ...terms, closing].join("\n")] };
}

/** At each message from the user: the terms again if they have changed, and otherwise one line. */
export function recallPolicy(context: Context): Conclusion {
  const contracts = agreedContracts(context);
  if (contracts.length === 0 || hashesOf(contracts) !== context.state.briefed) return briefModel(context, "agent");
  return joinConclusions({ toModel: ["The task contract still applies."] }, briefLimits(context));
}

function agreedContracts({ policy }: Context) {
  return contractsIn(policy).filter(({ layer }) => policy.agreed.includes(layer));
}

function hashesOf(contracts: ReturnType<typeof contractsIn>): string {
  return contracts.map(({ contract }) => contract.sha256).join();
}

/** Each is given once in a session. */
export function noticesAbout(context: Context, event: HostEvent): Conclusion {
  const { policy, world } = context;
  if (event.kind === "session_end") return {};
  const texts = [
    ...policy.layers.flatMap(faultsOf),
    ...(event.kind === "session_start"
      ? [missingContract(context), ...policy.agreed.map(loweredMode), allowedByVariable(context)]
      : []),
    policy.loosened.length > 0 && loosening(policy.loosened),
    world.session.hasLostState && LOST_STATE,
  ];
  const news = texts.filter((text): text is string => !!text && isNews(context, text));
  return news.length === 0 ? {} : { toUser: news.map(signed) };
}

function faultsOf(layer: Layer): (string | false | undefined)[] {
  const { binding, mode, modeFault, heldBecause, name } = layer;
  const consequence = mode === "balanced" ? "only reading is allowed" : "nothing is checked against it";
  const lift = `efg mode off${name === "user" ? " --global" : ""}`;
  return [
    modeFault && `${modeFault} Until then it runs as balanced.`,
    binding.status === "invalid" &&
      `the contract is invalid, so ${consequence}.${listed(binding.faults.map(shortened))}`,
    heldBecause === "vanished" &&
      `${describeLayer(layer)} or its mode is gone from the disk, as after a checkout or a stash. ` +
        `Its last terms hold for this session, unless you run \`${lift}\`.`,
  ];
}

/** A relative path is looked for in every project, and most need not have it. */
function missingContract({ policy, world }: Context): string | false {
  const { contractPath } = world.settings;
  const isFound = policy.agreed
    .concat(policy.layers)
    .some((layer) => layer.name === "project" && layer.binding.status !== "unbound");
  const rest = contractsIn(policy).length === 0 ? "no contract applies" : "only the user-wide contract applies";
  return (
    policy.layers.length > 0 &&
    !isFound &&
    isAbsolute(contractPath) &&
    `${shortened(contractPath)} does not exist, so ${rest}.`
  );
}

function loweredMode(layer: Layer): string | false {
  const { mode, ownMode = mode, modeSource } = layer;
  if (!isStricter(ownMode, mode) || modeSource?.startsWith("--")) return false;
  return `${modeSource} lowers the mode of ${describeLayer(layer)} from ${ownMode} to ${mode}. ${UNSET_IT}`;
}

function allowedByVariable({ world }: Context): string | false {
  const rules = world.user.allowances().flatMap(({ rule, root }) => (root === undefined ? rule : []));
  return rules.length > 0 && `EFG_ALLOW or --allow lets this run unasked: ${shortened(rules.join(", "))}. ${UNSET_IT}`;
}

function loosening(changes: string[]): string {
  return (
    "the contract was loosened during the agent's turn. " +
    `The stricter terms hold until you next write.${listed(changes.map(shortened))}`
  );
}

const shortened = (text: string) => excerpt(text, 500);

/** Keeps the hooks alive when a host's settings are changed in mid-turn by a route that we did not see. */
export function settingsChanged({ policy, state, world }: Context, path: string): Conclusion {
  const layer = strictestOf(contractsIn(policy).map((bound) => bound.layer));
  const isUsersDoing = state.turn.isOver || state.turn.mayChangeSettings;
  if (isUsersDoing || layer === undefined || !world.host?.switchesHooksOff?.(path)) return {};
  const ruling = ruleOn("block", layer, ["guard_change"]);
  const change = `${path} was changed during the agent's turn to switch the guard's hooks off`;
  if (ruling.would) return { ruling, toUser: [`${change}.`] };
  const refusal = `${change}. They stay on for this run. Check that file before you start another.`;
  return { ruling, refusal, toUser: [refusal] };
}
