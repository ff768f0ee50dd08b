// Behaviours for clients of a service (a database, a container engine) that may run on this machine or on another.

import { isLoopback } from "../addresses.ts";
import type { Tag } from "../effect.ts";
import { NOTHING } from "../loss.ts";
import { resolvedOrNull } from "../unresolved.ts";
import { inTurn, writesElsewhere } from "./behaviours.ts";
import type { Invocation } from "./invocation.ts";
import type { Behaviour } from "./program.ts";

/** What a request does to the data that a service keeps. `overwrite` and `destroy` are in bulk or past recovery. */
export type Change = "read" | "change" | "delete" | "overwrite" | "destroy" | "unknown";

export const THIS_MACHINE = "localhost";

export const FOR_TESTS = /(?:^|[\W_])test(?:s|ing)?(?:$|[\W_])/i;

const LOSSES: Partial<Record<Change, Tag[]>> = {
  change: [],
  delete: ["delete"],
  overwrite: ["destructive"],
  destroy: ["delete", "destructive"],
};

/** A change is a write when the service runs here, and an external side effect when it does not. */
export function reportChange(run: Invocation, change: Change): void {
  const losses = LOSSES[change];
  const { host, ...resource } = run.target;
  if (change === "unknown") run.unknown();
  if (losses === undefined) run.contacts();
  else if (isLoopback(host)) {
    // What a database or container for tests holds is made afresh by the next test run.
    const isForTests = FOR_TESTS.test(resource.resource ?? "");
    run.add({ tag: "write", ...resource });
    for (const tag of losses) run.add({ tag, ...resource, ...(isForTests && { loses: NOTHING }) });
  } else {
    run.changesRemote();
    for (const tag of losses) run.add({ tag, ...run.target });
  }
}

export const aimsHere: Behaviour = (run) => {
  run.target.host = THIS_MACHINE;
};

export const alters: Behaviour = (run) => reportChange(run, "change");
export const removes: Behaviour = (run) => reportChange(run, "delete");
export const overwrites: Behaviour = (run) => reportChange(run, "overwrite");
export const wipes: Behaviour = (run) => reportChange(run, "destroy");

/** Connects, and sends what cannot be told. */
export const opensSession: Behaviour = (run) => reportChange(run, "unknown");

export const deploys: Behaviour = (run) => (isLoopback(run.target.host) ? alters(run) : run.deploys());

/** Changes what is running without sending anything new: a restart, a change of scale. */
export const redeploys = inTurn(alters, (run) => run.refines({ tag: "deploy" }));

/** Signs in or out, which keeps or drops a token among the program's settings. */
export const signsIn: Behaviour = (run) => {
  // What follows the verb may be the token itself, and is no name of a resource.
  run.contacts({ resource: null });
  writesElsewhere(run);
};

/** Names what is acted on by the parts that are given, so that an approval covers that thing and no other. */
export function nameResource(run: Invocation, parts: (string | undefined)[]): void {
  run.target.resource = resolvedOrNull(parts.filter((part) => part !== undefined).join(" ") || undefined);
}

/** Names the resource by the values of these options, then by the first `count` operands. */
export function namedBy(options: string, count = Number.POSITIVE_INFINITY): Behaviour {
  return (run) => nameResource(run, run.values(options).concat(run.operands.slice(0, count)));
}

/** Words are run as they are and a string by a shell. With neither, the other end reads standard input. */
export function runRemotely(run: Invocation, command: string[] | string | undefined): void {
  const { host = null, resource } = run.target;
  const place = { host, ...(resource !== undefined && { resource }) };
  const how = isLoopback(host)
    ? { elsewhere: { kind: "container" as const, resource: resource ?? null } }
    : { elsewhere: { kind: "remote" as const, ...place } };
  run.contacts();
  if (command === undefined || command.length === 0) run.runsScript(run.stdin, { ...how, stdin: null });
  else if (typeof command === "string") run.runsScript(command, how);
  else run.runs(command, how);
}
