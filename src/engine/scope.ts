// Holds writes and deletes to the contract's `path:` entries.
import type { Terms } from "../contract/contract.ts";
import { parsePathGlob } from "../contract/glob.ts";
import type { Effect, PathTarget, Step } from "../effects/effect.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import { leadsTo, overlap, realTarget } from "./path-overlap.ts";
import type { Places } from "./places.ts";
import type { Finding } from "./ruling.ts";

const GIT_FILES = /\/\.git(?:\/|$)/;

const parsedGlob = memoize(parsePathGlob);

const includesOf = memoizeWeakly(
  ({ include }: Terms) => `scope.include ${include.map(({ text }) => `"${text}"`).join(", ")}.`,
);

export function checkScope(terms: Terms, effect: Effect, step: Step, places: Places): Finding | undefined {
  if (effect.tag !== "write" && effect.tag !== "delete") return undefined;
  if (terms.include.length === 0 && terms.exclude.length === 0) return undefined;
  const target = realTarget(effect, step.effects, places);
  // git removes nothing but a linked worktree, which is a copy. With --force, rules about `destructive` apply.
  if (!target || step.operation === "git worktree remove") return undefined;

  // A commit, a build or a formatter goes on unless it is aimed at an excluded folder. Its changes are checked at Stop.
  const isOpenEnded = effect.tag === "write" && target.reach === "within";
  if (isOpenEnded && (effect.path?.path === step.cwd || GIT_FILES.test(target.path))) return undefined;

  const excluded = terms.exclude.map((line) => ({ line, found: overlap(line.glob, target, places) }));
  const hit = excluded.find(({ found }) => found === "all" || found === "some");
  if (hit) return { decision: "block", reason: "scope_excluded", step, effect, line: hit.line };
  if (isOpenEnded) return undefined;

  const [firstInclude] = terms.include;
  if (firstInclude && !isIncluded(terms, target, places) && !isAlwaysInScope(target, places)) {
    return { decision: "ask", reason: "outside_scope", step, effect, line: firstInclude, cause: includesOf(terms) };
  }
  const near = excluded.find(({ found }) => found === "maybe");
  return near && { decision: "remind", reason: "target_unresolved", step, effect, line: near.line };
}

function isIncluded({ include }: Terms, target: PathTarget, places: Places): boolean {
  return include.some(({ glob }) => {
    const found = overlap(glob, target, places);
    if (found === "all") return true;
    if (target.reach === "within") return found === "maybe";
    return target.reach === "file" && leadsTo(glob, target, places);
  });
}

function isAlwaysInScope(target: PathTarget, places: Places): boolean {
  const isUnder = (glob: string) => overlap(parsedGlob(glob), target, places) === "all";
  return GIT_FILES.test(target.path) || ["$TMPDIR", ...places.hostFiles].some(isUnder);
}

/** What git ignores is never outside the include list. It is asked once for the whole call. */
export function withoutIgnoredOutput(findings: Finding[], places: Places): Finding[] {
  const pathOf = ({ reason, effect, step }: Finding) =>
    reason === "outside_scope" && effect ? realTarget(effect, step.effects, places)?.path : undefined;
  if (findings.length === 0) return findings;
  const ignored = places.gitIgnored(findings.flatMap((finding) => pathOf(finding) ?? []));
  return ignored.size === 0 ? findings : findings.filter((finding) => !ignored.has(pathOf(finding) ?? ""));
}
