// Lays out an explanation for a person.
import { describeOrigin } from "../contract/policy.ts";
import type { Decision } from "../engine/decision.ts";
import { excerpt } from "../formats/printable.ts";
import type { ExplainedPart, Explanation } from "../session/explanation.ts";
import { print, type Styled, styled } from "./output.ts";

const COLOURS = {
  continue: "green",
  remind: "cyan",
  ask: "yellow",
  block: "red",
  continue_verification: "red",
} as const;

export function inColour(decision: Decision, text: string = decision): Styled {
  return styled(COLOURS[decision], text);
}

export function printExplanation({ parts, decision, would, mode, contract_status, message }: Explanation): void {
  for (const part of parts) printPart(part);
  const setting = `${mode} mode, ${contract_status === "unbound" ? "no contract" : `contract ${contract_status}`}`;
  print("\nDecision: ", inColour(decision), ` (${setting}${would ? `; balanced would ${would}` : ""})`);
  if (message !== undefined && contract_status === "invalid") print(message);
}

function printPart({ text, depth, route, effects, meets }: ExplainedPart): void {
  const indent = "  ".repeat(depth);
  print(indent, styled("bold", excerpt(text)), styled("dim", route.length > 0 ? `  from ${route.at(-1)}` : ""));
  for (const { tag, targets, path, host, ref } of effects) {
    const unresolved = [path, host, ref].includes(null) ? ["(unresolved)"] : [];
    print(`${indent}    ${tag.padEnd(21)}`.concat([...targets, ...unresolved].join(", ")).trimEnd());
  }
  for (const { decision, rule, reason, layer, project, mode, stake } of meets) {
    print(
      `${indent}    `,
      inColour(decision, `→ ${decision}`),
      ` ${rule ?? reason.replaceAll("_", " ")}`,
      styled("dim", layer && mode ? `  (${describeOrigin({ layer, project, mode })})` : ""),
    );
    if (stake) print(`${indent}      ${stake}`);
  }
}
