// Says which lines a call would add to a contract and which it would lift, for the question about it.
import { bindContractText } from "../contract/bind.ts";
import { type Binding, type Line, linesNamed, linesOf, quoteLine } from "../contract/contract.ts";
import { describeLoosening } from "../contract/loosening.ts";
import { contractsIn } from "../contract/policy.ts";
import { textAfter } from "../effects/edits.ts";
import type { Step } from "../effects/effect.ts";
import type { Finding } from "../engine/ruling.ts";
import { listed } from "../formats/listed.ts";
import { excerpt } from "../formats/printable.ts";
import type { BeforeToolEvent } from "../hosts/host-event.ts";
import type { Context } from "./world.ts";

/** Undefined unless the finding is about a contract, and the call shows what would become of it. */
export function describeContractChange(context: Context, event: BeforeToolEvent, { step, effect }: Finding) {
  if (step.efg) return describeRuleCommand(context, step.efg);
  const { world, policy } = context;
  const path = effect?.path?.path;
  const { realPath } = world.placesOf();
  const layer = path && world.layersFor([step], policy.agreed).find(({ file }) => realPath(file) === realPath(path));
  if (!layer) return undefined;
  const isRemoved = step.effects.some((other) => other.tag === "delete" && other.path?.path === path);
  const text = isRemoved ? undefined : textAfter(event.call, event.change, step, path, world.facts);
  if (!isRemoved && text === undefined) return undefined;
  const after: Binding =
    text === undefined ? { status: "unbound" } : bindContractText(text.replace(/^\uFEFF/, ""), "it");
  return describeDifference(layer.binding, after);
}

function describeDifference(before: Binding, after: Binding): string {
  if (after.status === "invalid") return `The contract would be invalid: ${excerpt(after.faults[0] ?? "", 300)}`;
  const linesIn = (binding: Binding) => (binding.status === "bound" ? linesOf(binding.contract).map(quoteLine) : []);
  const [old, now] = [new Set(linesIn(before)), new Set(linesIn(after))];
  const added = [...now].filter((line) => !old.has(line));
  const lifted = [...old].filter((line) => !now.has(line));
  if (added.length + lifted.length > 0) return worded(added, lifted);
  const others = before.status === "bound" ? describeLoosening(before.contract, after) : [];
  return `It adds and lifts no rule${others.length > 0 ? `, but ${excerpt(others.join(", and "), 300)}` : ""}.`;
}

function describeRuleCommand({ policy }: Context, { operands, options }: NonNullable<Step["efg"]>): string | undefined {
  const [command, action, ...names] = operands;
  if (command === "contract") return "It adds the rules that `efg contract import --dry-run` shows, and lifts none.";
  if (command !== "rule") return undefined;
  if (action === "add")
    return worded(
      names.map((name) => `${options.list ?? ""} "${name}"`.trim()),
      [],
    );
  const edited = contractsIn(policy).find(({ layer }) => layer.name === ("global" in options ? "user" : "project"));
  const lifted = names.flatMap((name): Line[] => (edited ? linesNamed(edited.contract, name) : []));
  return lifted.length > 0 ? worded([], lifted.map(quoteLine)) : undefined;
}

function worded(added: string[], lifted: string[]): string {
  const part = (title: string, lines: string[]) =>
    lines.length === 0 ? [] : `${title}${listed(lines.map((line) => excerpt(line, 300)))}`;
  return [part("It lifts:", lifted), part("It adds:", added)].flat().join("\n");
}
