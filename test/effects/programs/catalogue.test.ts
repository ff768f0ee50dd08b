// What holds for the catalogue as a whole.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { analyse } from "../../../src/effects/analyse.ts";
import { tagsOf } from "../../../src/effects/effect.ts";
import { FAMILIES } from "../../../src/effects/programs/catalogue.ts";
import { entryNamed } from "../../../src/effects/table/program.ts";
import { memoryFacts, PROJECT, stepsOf } from "../../support/effects.ts";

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

test("no program with a number in its name is in a later family than the one without, which would hide it", () => {
  const familyOf = (name) => FAMILIES.findIndex((family) => entryNamed(family(), name));
  const isHidden = (name) => {
    const shorter = familyOf(name.replace(/-?\d[\d.]*$/, ""));
    return shorter !== -1 && shorter < familyOf(name);
  };
  assert.deepEqual(NAMES.filter(isHidden), []);
});

const WORDS = "a '' - -- -f -c -v --all --unlisted $X a:b s3:// a=b / .env constructor".split(" ");

/** Throws when an entry does, since `stepsOf` lets faults through. */
function assertTagged(command, dialect = "bash") {
  const steps = stepsOf(command, {}, { dialect });
  const silent = steps.filter((step) => step.effects.length === 0 && !steps.some(({ parent }) => parent === step));
  assert.deepEqual(silent, [], command);
}

test("a fault in the analysis fails a test, and is `unknown` in the product", () => {
  const facts = { kind: () => assert.fail("fault") };
  assert.throws(() => stepsOf("cat a", {}, facts), /fault/);
  const call = { kind: "shell", tool: "Bash", cwd: PROJECT, command: "rm a; cat a", dialect: "bash" };
  assert.deepEqual(tagsOf(analyse(call, memoryFacts({}, facts))), ["write", "delete", "unknown"]);
});

test("every command of the catalogue gets a tag and does not throw", () => {
  for (const command of COMMANDS) for (const rest of ["", " a b"]) assertTagged(command + rest);
});

test("that holds whatever follows it, in each shell", () => {
  const shell = fc.constantFrom(
    (line) => [line],
    (line) => [line, "powershell"],
    (line) => [`cmd /c "${line} \\"a b\\""`, "powershell"],
  );
  const words = fc.array(fc.constantFrom(...WORDS), { maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...COMMANDS), words, shell, (command, rest, inShell) =>
      assertTagged(...inShell([command, ...rest].join(" "))),
    ),
    { seed: 1, numRuns: 3000 },
  );
});
