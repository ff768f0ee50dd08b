// Which files, folders and words have to do with a requirement.
import type { Requirement } from "../contract/contract.ts";
import type { PathGlob } from "../contract/glob.ts";
import { overlap } from "../engine/path-overlap.ts";
import type { Places } from "../engine/places.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import type { Check } from "./claims.ts";

const TOOLS: [Check, RegExp][] = [
  ["tests", /test|\bspec\b/],
  ["lint", /lint|biome|ruff|clippy|rubocop|flake8|\bvet\b/],
  ["types", /types?\b|type-?check|\btsc\b|mypy|pyright/],
  ["build", /build|compile/],
];

/** The checks that a command runs, going by its words. */
export function checksNamedBy(command: string): Check[] {
  return TOOLS.flatMap(([check, names]) => (names.test(command) ? [check] : []));
}

/** Whether a change of this file bears on the requirement, by its `path:` qualifiers. */
export function concerns(requirement: Requirement, path: string, places: Places): boolean {
  return knownConcerns(places)(requirement)(path);
}

const knownConcerns = memoizeWeakly((places: Places) =>
  memoizeWeakly((requirement: Requirement) => memoize((path) => matchesPaths(requirement, path, places))),
);

function matchesPaths({ observable }: Requirement, path: string, places: Places): boolean {
  if (observable === undefined) return true;
  const matches = (glob: PathGlob) => isUnder(glob, path, places);
  return (observable.paths.length === 0 || observable.paths.some(matches)) && !observable.exemptPaths.some(matches);
}

export function isUnder(glob: PathGlob, path: string, places: Places): boolean {
  return overlap(glob, { path: places.realPath(path), reach: "file" }, places) === "all";
}
