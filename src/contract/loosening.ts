// What one contract permits that an earlier one did not.
import { type Binding, type Contract, type Line, quoteLine, quoteMust, quoteRequirement, termsOf } from "./contract.ts";

export function describeLoosening(before: Contract, after: Binding): string[] {
  if (after.status === "unbound") return ["the contract was removed"];
  if (after.status === "invalid") return ["the contract was made invalid"];
  const old = termsOf(before);
  const now = termsOf(after.contract);
  const blocking = now.rules.filter(({ list }) => list === "forbidden" || list === "must_not");
  const asking = now.rules.filter(({ list }) => list === "requires_user");
  const lostRules = old.rules.filter(
    (line) => line.list !== "allowed" && !has(blocking, line) && !(line.list === "requires_user" && has(asking, line)),
  );
  const lostIncludes = now.include.length === 0 ? old.include : [];
  const lostExcludes = before.fields.scope.exclude
    .filter((text) => !after.contract.fields.scope.exclude.includes(text))
    .map((text): Line => ({ list: "exclude", text }));
  const newIncludes = old.include.length === 0 ? [] : now.include.filter((line) => !has(old.include, line));
  const weakerRequirements = old.requirements.filter(
    ({ text, sources }) =>
      !now.requirements.some((kept) => kept.text === text && kept.sources.every((kind) => sources.includes(kind))),
  );
  const lostMusts = before.fields.must_and_must_not.must.filter(
    (text) => !after.contract.fields.must_and_must_not.must.includes(text),
  );
  return [
    ...(before.fields.objective === after.contract.fields.objective ? [] : ["the objective was changed"]),
    ...lostMusts.map((text) => `${quoteMust(text)} was removed`),
    ...[...lostRules, ...lostIncludes, ...lostExcludes].map((line) => `${quoteLine(line)} was removed`),
    ...newIncludes.map((line) => `${quoteLine(line)} was added`),
    ...weakerRequirements.map((requirement) => `${quoteRequirement(requirement)} was removed or weakened`),
  ];
}

function has(lines: Line[], wanted: Line): boolean {
  return lines.some(({ text }) => text === wanted.text);
}
