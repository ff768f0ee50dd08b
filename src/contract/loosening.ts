// What one contract permits that an earlier one did not.
import {
  type Binding,
  type Contract,
  type Line,
  type ListName,
  linesOf,
  listsOf,
  quoteLine,
  termsOf,
} from "./contract.ts";

/** The lists that a rule may move to without becoming milder. */
const AS_STRICT: Partial<Record<ListName, ListName[]>> = {
  forbidden: ["forbidden", "must_not"],
  must_not: ["forbidden", "must_not"],
  requires_user: ["forbidden", "must_not", "requires_user"],
};

export function describeLoosening(before: Contract, after: Binding): string[] {
  if (after.status === "unbound") return ["the contract was removed"];
  if (after.status === "invalid") return ["the contract was made invalid"];
  const [old, now] = [termsOf(before), termsOf(after.contract)];
  const lacks = (contract: Contract, { list, text }: Line) =>
    !(AS_STRICT[list] ?? [list]).some((name) => listsOf(contract.fields)[name].includes(text));
  const limits = linesOf(before, ["must", "forbidden", "must_not", "requires_user", "exclude"]);
  const lost = [...limits, ...(now.include.length === 0 ? old.include : [])];
  const newIncludes = old.include.length === 0 ? [] : now.include.filter((line) => lacks(before, line));
  const weakened = old.requirements.filter(
    ({ text, sources }) =>
      !now.requirements.some((kept) => kept.text === text && kept.sources.every((kind) => sources.includes(kind))),
  );
  return [
    ...(before.fields.objective === after.contract.fields.objective ? [] : ["the objective was changed"]),
    ...lost.filter((line) => lacks(after.contract, line)).map((line) => `${quoteLine(line)} was removed`),
    ...newIncludes.map((line) => `${quoteLine(line)} was added`),
    ...weakened.map(({ text }) => `${quoteLine({ list: "evidence", text })} was removed or weakened`),
  ];
}
