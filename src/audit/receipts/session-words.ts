// Finds the contracts that can put a stored session's receipts into words.
import type { SessionState } from "../../guard/session-state.ts";
import type { Store } from "../../store/store.ts";
import { readContract } from "../../workspace/contract-file.ts";
import { type ContractWords, wordsFrom } from "./contract-words.ts";

/** Looks in the sessions' working state, where it is on this machine, and in the workspace's contract. */
export async function wordsFor(store: Store, refs: string[], contractFile: string): Promise<ContractWords> {
  const held = refs.map((ref) => store.session<SessionState>(ref).peek()?.held.contract);
  const bindings = [...held, await readContract(contractFile)];
  return wordsFrom(bindings.flatMap((binding) => (binding?.status === "bound" ? [binding.contract] : [])));
}
