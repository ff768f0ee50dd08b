// Finds the contracts that can put a stored session's receipts into words.
import { type SessionState, upgradeState } from "../../session/state.ts";
import type { Store } from "../../store/store.ts";
import { readContract } from "../../workspace/contract-file.ts";
import { type ContractWords, wordsFrom } from "./contract-words.ts";

/** Looks in the sessions' working state, where it is on this machine, and in the workspace's contract. */
export async function wordsFor(store: Store, refs: string[], contractFile: string): Promise<ContractWords> {
  const states = refs.flatMap((ref) => store.session<SessionState>(ref).peek() ?? []);
  const agreed = states.flatMap((state) => upgradeState(state).agreed);
  const bindings = [...agreed.map(({ binding }) => binding), readContract(contractFile)];
  return wordsFrom(bindings.flatMap((binding) => (binding?.status === "bound" ? [binding.contract] : [])));
}
