// Keeps the hooks alive when a host's settings are changed in mid-turn by a route that we did not see.
import { switchesHooksOff } from "../hosts/claude/files.ts";
import type { Answer } from "../hosts/host-event.ts";
import type { Context } from "./context.ts";
import { contractsIn } from "./policy.ts";

export function settingsChange({ policy, state, receipt }: Context, path: string): Answer {
  const isUsersDoing = state.turn.isOver || state.turn.mayChangeSettings;
  if (isUsersDoing || contractsIn(policy).length === 0 || !switchesHooksOff(path)) return {};
  const change = `${path} was changed during the agent's turn to switch the guard's hooks off`;
  if (policy.mode === "shadow") {
    Object.assign(receipt, { decision: "remind", would: "block", reasons: ["guard_change", "shadow_would_block"] });
    return { toUser: `${change}.` };
  }
  Object.assign(receipt, { decision: "block", reasons: ["guard_change"] });
  const refuse = `${change}. They stay on for this run. Check that file before you start another.`;
  return { refuse, toUser: refuse };
}
