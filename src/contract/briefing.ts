// The contract as the model is told it: compact, with the limits first so that they are never what is cut.
import { excerpt } from "../formats/printable.ts";
import { type Contract, listsOf } from "./contract.ts";

/** Both hosts pass up to 10,000 characters whole. */
const MAX_LENGTH = 8000;

/** `among` is the number of contracts that share the room. */
export function briefing({ fields }: Contract, among = 1): string {
  const room = Math.floor(MAX_LENGTH / among);
  const lists = listsOf(fields);
  const sections: [string, string[]][] = [
    ["Never", [...lists.forbidden, ...lists.must_not]],
    ["Only with the user's approval", lists.requires_user],
    ["Out of scope", lists.exclude],
    ["In scope", lists.include],
    ["Must", lists.must],
    ["Before you say it is done", lists.evidence],
    ["Objective", [fields.objective]],
    ["About", [fields.primary_object]],
    ["Deliver to", fields.delivery_surface],
    ["Allowed", lists.allowed],
  ];
  const text = sections
    .filter(([, entries]) => entries.length > 0)
    .map(([title, entries]) => `${title}: ${entries.map((entry) => excerpt(entry, 400)).join("; ")}`)
    .join("\n");
  return text.length > room ? `${text.slice(0, room)}…\nThe contract file has the rest.` : text;
}
