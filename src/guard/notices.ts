// What the user must be told about the guard's own state, once each.
import { isAbsolute } from "node:path";
import { listed } from "../formats/listed.ts";
import { excerpt } from "../formats/printable.ts";
import type { Answer } from "../hosts/host-event.ts";
import { type Context, isNews } from "./context.ts";

export function notices(context: Context, modeFault: string | undefined): Answer {
  const { policy, receipt } = context;
  const texts = [
    modeFault && `${modeFault} Until then it runs as balanced.`,
    ...policy.bindings.map((binding) => binding.status === "invalid" && invalidContract(context, binding.faults)),
    receipt.event === "session_start" && missingContract(context),
    policy.loosened.length > 0 && loosening(policy.loosened),
  ];
  const news = texts.filter((text) => text && isNews(context, text));
  if (policy.loosened.length > 0) receipt.reasons = [...(receipt.reasons ?? []), "contract_loosened"];
  return news.length === 0 ? {} : { toUser: news.map((text) => `Execution Fidelity Guard: ${text}`).join("\n") };
}

function invalidContract({ policy }: Context, faults: string[]): string {
  const consequence = policy.mode === "balanced" ? "only reading is allowed" : "nothing is checked against it";
  return `the contract is invalid, so ${consequence}.${listed(faults.map(shortened))}`;
}

/** A relative path is looked for in every project, and most need not have it. */
function missingContract({ policy, settings: { contractPath } }: Context): string | false {
  const isMissing = policy.bindings[0].status === "unbound" && isAbsolute(contractPath);
  return isMissing && `${shortened(contractPath)} does not exist, so no contract applies.`;
}

function loosening(changes: string[]): string {
  return `the contract was loosened during the agent's turn. The stricter terms hold until you next write.${listed(changes.map(shortened))}`;
}

const shortened = (text: string) => excerpt(text, 500);
