// Copying between this machine and others, as scp, rsync and the clients of object stores do.

import { hostOf, isLoopback, isRemoteAddress } from "../addresses.ts";
import { baseName, childOf } from "../paths.ts";
import type { RemoteTarget } from "../report.ts";
import { resolvedOrNull, UNRESOLVED } from "../unresolved.ts";
import type { Invocation } from "./invocation.ts";
import type { Behaviour } from "./program.ts";
import { sends } from "./secrets.ts";

/** The place on another system that a word names, or `undefined` for a path here. */
type Locate = (word: string) => RemoteTarget | undefined;

export const onServer: Locate = (word) => (isRemoteAddress(word) ? { host: hostOf(word) } : undefined);

/** `s3://bucket/key`, `gs://bucket/key` and rclone's `remote:bucket/key`. */
export const inBucket: Locate = (word) =>
  isRemoteAddress(word) ? { resource: resolvedOrNull(/^[^:]*:\/*[^/]*/.exec(word)?.[0]) } : undefined;

const MAX_LEADING_OPERANDS = 64;

interface Transfer {
  locate: Locate;
  /** Each of these is always so, or else only with one of the options listed. */
  recurses?: true | string;
  /** Deletes at the destination what the source lacks. */
  mirrors?: true | string;
  moves?: true | string;
}

/** Copies every operand but the last to the last. */
export function transfers({ locate, recurses = "", mirrors = "", moves = "" }: Transfer): Behaviour {
  return (run) => {
    const holds = (condition: true | string) => condition === true || run.has(condition);
    const [isRecursive, isMove] = [holds(recurses), holds(moves)];
    run.operands = withoutStrayValues(run, locate);
    const destination = run.operands.length > 1 ? run.operands.at(-1) : undefined;
    const sources = destination === undefined ? run.operands : run.operands.slice(0, -1);
    for (const source of sources) takeFrom(run, source, locate(source), isMove);
    if (destination === undefined || destination === "-") return;

    const place = locate(destination);
    if (place && !isLoopback(place.host))
      sends(
        run,
        sources.filter((source) => !locate(source)),
      );
    if (place) run.publishes(place);
    else if (destination.startsWith(UNRESOLVED)) run.unknown();
    else if (isRecursive) run.writes(destination, "within");
    else for (const source of sources) run.writes(landingOf(run, source, destination));

    if (!holds(mirrors)) return;
    if (place) run.destroysRemote(place);
    else run.destroys(destination, "within");
  };
}

/** Words that stand among the options after a remote destination are the values of options that are not listed. */
function withoutStrayValues({ operands, args }: Invocation, locate: Locate): string[] {
  const isFollowedByOption = (word: string) => /^-./.test(args[args.lastIndexOf(word) + 1] ?? "");
  const at = operands
    .slice(0, MAX_LEADING_OPERANDS)
    .findIndex((word, index) => index > 0 && isFollowedByOption(word) && locate(word));
  return at === -1 ? operands : operands.slice(0, at + 1);
}

function takeFrom(run: Invocation, source: string, place: RemoteTarget | undefined, isMove: boolean): void {
  if (place) run[isMove ? "deletesRemote" : "contacts"](place);
  else run[isMove ? "deletes" : "reads"](source, run.isFolder(source) ? "within" : "file");
}

function landingOf(run: Invocation, source: string, destination: string): string {
  const isFolder = run.operands.length > 2 || /(?:^|\/)\.{0,2}$/.test(destination) || run.isFolder(destination);
  return isFolder ? childOf(destination, baseName(source.replace(/^[^/:]*:/, ""))) : destination;
}

/** Deletes what the operands name. `inBulk` is always so, or else only with one of the options listed. */
export function deletesStored(inBulk: true | string): Behaviour {
  return (run) => {
    const isInBulk = inBulk === true || run.has(inBulk);
    for (const word of run.operands.length > 0 ? run.operands : [UNRESOLVED]) {
      const place = word.startsWith(UNRESOLVED) ? { resource: null } : inBucket(word);
      const isMany = isInBulk || word.includes("*");
      if (place) run[isMany ? "destroysRemote" : "deletesRemote"](place);
      else run[isMany ? "destroys" : "deletes"](word);
    }
  };
}
