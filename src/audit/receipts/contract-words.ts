// Puts words back to the rule ids and requirement numbers in receipts, from the contracts at hand.
import { type Contract, quoteLine, ruleId, termsOf } from "../../contract/contract.ts";
import { type SessionState, upgradeState } from "../../session/state.ts";
import type { Receipt } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import { readContract } from "../../workspace/contract-file.ts";

export interface ContractWords {
  rule(id: string): string;
  requirement(receipt: Receipt, number: number): string;
}

export function wordsFrom(contracts: Contract[]): ContractWords {
  const lines = contracts.map(termsOf).flatMap(({ rules, include, exclude }) => [...rules, ...include, ...exclude]);
  const quotes = new Map(lines.map((line) => [ruleId(line.list, line.text), quoteLine(line)]));
  return {
    rule: (id) => quotes.get(id) ?? `rule ${id}`,
    requirement({ contract: inForce }, number) {
      // A rule's id is a hash of its text, but a position means something only in the same contract.
      const contract = contracts.find(({ ref, version }) => ref === inForce.ref && version === inForce.version);
      const text = contract?.fields.completion_evidence[number - 1]?.requirement;
      return text === undefined ? `requirement ${number}` : `requirement ${number} "${text}"`;
    },
  };
}

/** Looks in the sessions' working state, where it is on this machine, and in the workspace's contract. */
export function wordsFor(store: Store, refs: string[], contractFile: string): ContractWords {
  const states = refs.flatMap((ref) => store.session<SessionState>(ref).peek() ?? []);
  const agreed = states.flatMap((state) => upgradeState(state).agreed);
  const bindings = [...agreed.map(({ binding }) => binding), readContract(contractFile)];
  return wordsFrom(bindings.flatMap((binding) => (binding?.status === "bound" ? [binding.contract] : [])));
}
