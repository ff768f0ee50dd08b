// Tells the model the contract.
import { briefing } from "../contract/briefing.ts";
import type { Answer } from "../hosts/host-event.ts";
import type { Context } from "./context.ts";
import { contractsIn } from "./policy.ts";

export function briefModel({ policy, session, state }: Context, isSubagent = false): Answer {
  const [contract] = contractsIn(policy);
  if (contract === undefined) return {};
  if (!isSubagent) state.briefed = contract.sha256;
  const heading = `Execution Fidelity Guard holds this work to a contract (${policy.mode} mode, ${session.ref}).`;
  const closing =
    "If a call is refused, do not try another route to the same effect. Only the user changes the contract.";
  return { toModel: [heading, briefing(contract), closing].join("\n") };
}
