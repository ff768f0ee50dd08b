// What holds for the catalogue as a whole.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { FAMILIES } from "../../../src/effects/programs/catalogue.ts";
import { stepsOf } from "../../support/effects.ts";

const NAMES = FAMILIES.flatMap((family) => Object.keys(family()).flatMap((names) => names.split("|")));

function subcommandsOf(entry) {
  return Object.entries(entry.subcommands ?? {}).flatMap(([names, inner]) =>
    names.split("|").flatMap((name) => [name, ...subcommandsOf(inner).map((rest) => `${name} ${rest}`)]),
  );
}

const COMMANDS = FAMILIES.flatMap((family) => subcommandsOf({ subcommands: family() }));

test("no program is in two families, where the first would hide the second", () => {
  assert.deepEqual(
    NAMES.filter((name, index) => NAMES.indexOf(name) !== index),
    [],
  );
});

test("no command of the catalogue throws, whatever follows it", () => {
  const word = fc.constantFrom(
    "a",
    "''",
    "-",
    "--",
    "-f",
    "-c",
    "-v",
    "--all",
    "$X",
    "a:b",
    "s3://",
    "a=b",
    "/",
    "constructor",
  );
  fc.assert(
    fc.property(fc.constantFrom(...COMMANDS), fc.array(word, { maxLength: 4 }), (command, words) => {
      assert.doesNotThrow(() => stepsOf([command, ...words].join(" ")));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
