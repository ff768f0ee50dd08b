// Which meanings of a pinned command the user has agreed to.
import type { Requirement } from "../../contract/contract.ts";
import { definitionOf } from "../../evidence/pinned.ts";
import { keyOf } from "../../evidence/records.ts";
import type { Site, Tracking } from "./ledger.ts";

const MAX_AGREED = 20;

/** At a turn's start, a difference from the end of the last is the user's doing. */
export function noteDefinitions({ requirements, ledger, places, facts }: Tracking, changedBy: "user" | "agent"): void {
  for (const command of requirements.flatMap(({ observable }) => observable?.command ?? [])) {
    const known = ledger.definitions[command];
    if (known === undefined && changedBy === "agent") continue;
    const last = definitionOf(command, places.root, facts);
    const agreed = [...(known?.agreed ?? []), ...(changedBy === "user" && last !== known?.last ? [last] : [])];
    ledger.definitions[command] = { last, agreed: agreed.slice(-MAX_AGREED) };
  }
}

/** Where no turn's start saw the command, the commit says what it stood for. */
export function recallDefinition({ ledger, checkouts, facts }: Tracking, command: string, root: string, site: Site) {
  const changed = new Set(checkouts.changedSince(site.latest));
  const readFile = (path: string) =>
    changed.has(path) ? checkouts.committedText(site.latest, path) : facts.readFile(path);
  const last = definitionOf(command, root, { ...facts, readFile });
  ledger.definitions[command] = { last, agreed: [last] };
}

/** What the user is asked to accept: a waiver of the requirement, or with `definition` its changed check. */
export function subjectOf({ session }: Tracking, requirement: Requirement, definition?: string): string {
  return session.hash(JSON.stringify(["requirement", keyOf(requirement), definition]));
}

export function isAgreed(tracking: Tracking, requirement: Requirement, definition: string): boolean {
  const known = tracking.ledger.definitions[requirement.observable?.command ?? ""];
  const isAccepted = tracking.state.progress.accepted.includes(subjectOf(tracking, requirement, definition));
  return isAccepted || (known?.agreed.includes(definition) ?? false);
}
