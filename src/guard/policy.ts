// The contract and mode in force: until the user next writes, the stricter of what they agreed to and what is on disk.
import type { Binding, Contract } from "../contract/contract.ts";
import { describeLoosening } from "../contract/loosening.ts";
import { MODES, type Mode } from "../engine/decision.ts";
import { UserError } from "../formats/user-error.ts";
import type { ReceiptDraft } from "../store/receipt-draft.ts";
import type { ContractFile } from "../workspace/contract-file.ts";
import type { Settings } from "../workspace/settings.ts";
import { readMode } from "../world/mode-file.ts";
import type { SessionState } from "./session-state.ts";

export interface Policy {
  mode: Mode;
  /** All of these apply. The one that the user agreed to comes first. */
  bindings: [Binding, ...Binding[]];
  /** What the files now permit that the user has not agreed to. */
  loosened: string[];
}

export interface OnDisk {
  contract: ContractFile;
  mode: Mode;
  modeFault?: string;
}

/** A mode that cannot be read is taken as `balanced`: whoever set one wanted more than the default. */
export function modeForHooks(root: string, settings: Settings): Pick<OnDisk, "mode" | "modeFault"> {
  try {
    return { mode: readMode(root, settings).mode };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { mode: "balanced", modeFault: error.message };
  }
}

export function modeInForce(onDisk: Mode, held: SessionState["held"] | undefined, settings: Settings): Mode {
  // A flag or variable is beyond the agent's reach, and with no contract there is nothing to hold.
  if (settings.mode !== undefined || held?.contract === undefined) return onDisk;
  return MODES.indexOf(held.mode) > MODES.indexOf(onDisk) ? held.mode : onDisk;
}

export function policyInForce(onDisk: OnDisk, held: SessionState["held"] | undefined, settings: Settings): Policy {
  const mode = modeInForce(onDisk.mode, held, settings);
  const modeChange = mode === onDisk.mode ? [] : [`the mode was changed from ${mode} to ${onDisk.mode}`];
  const agreed = held?.contract;
  const changes =
    agreed && agreed.textHash !== onDisk.contract.textHash ? describeLoosening(agreed.contract, onDisk.contract) : [];
  if (agreed === undefined || changes.length === 0) return { mode, bindings: [onDisk.contract], loosened: modeChange };
  const bindings: Policy["bindings"] = onDisk.contract.status === "unbound" ? [agreed] : [agreed, onDisk.contract];
  return { mode, bindings, loosened: [...changes, ...modeChange] };
}

export function contractsIn({ bindings }: Policy): Contract[] {
  return bindings.flatMap((binding) => (binding.status === "bound" ? [binding.contract] : []));
}

export function identityOf(binding: Binding): ReceiptDraft["contract"] {
  if (binding.status !== "bound") return { status: binding.status };
  return { status: "bound", ref: binding.contract.ref, version: binding.contract.version };
}
