// What holds for every command, however it is wrapped, quoted or garbled.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { tagsOf } from "../../src/effects/effect.ts";
import { FAMILIES } from "../../src/effects/programs/catalogue.ts";
import { stepsOf } from "../support/effects.ts";

const seeded = { seed: 7, numRuns: 500 };
const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const tagsIn = (command) => tagsOf(stepsOf(command));

const command = fc.constantFrom(
  "rm -rf lib",
  "git push --force origin main",
  "npm install zod",
  "curl -d a=1 https://example.com",
  "sed -i s/a/b/ a.txt",
  "gh release create v1",
  "pkill node",
  "python3 -c \"import os; os.remove('a')\"",
);

const WRAPPINGS = [
  (code) => `true && ${code}`,
  (code) => `false || ${code}`,
  (code) => `echo a\n${code}\necho b`,
  (code) => `( ${code}\n) | cat`,
  (code) => `{ ${code}\n} 2>&1`,
  (code) => `if x; then ${code}\nfi`,
  (code) => `while x; do ${code}\ndone`,
  (code, depth) => `f${depth}() { ${code}\n}; f${depth}`,
  (code) => `echo "$( ${code}\n)"`,
  (code) => `eval ${quote(code)}`,
  (code) => `sudo env A=1 timeout 5 bash -c ${quote(code)}`,
  (code) => `printf %s ${quote(code)} | sh`,
  (code) => `find . -exec sh -c ${quote(code)} \\;`,
  (code) => `trap ${quote(code)} EXIT`,
  (code, depth) => `bash <<'END${depth}'\n${code}\nEND${depth}`,
  (code, depth) => `cat > s${depth}.sh <<'END${depth}'\n${code}\nEND${depth}\nsh s${depth}.sh`,
];

const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { maxLength: 4 });
const wrap = (code, layers) => layers.reduce((inner, layer, depth) => layer(inner, depth), code);

test("wrapping or chaining a command never loses an effect", () => {
  const holds = (code, layers) => tagsIn(code).every((tag) => tagsIn(wrap(code, layers)).includes(tag));
  fc.assert(fc.property(command, wrappings, holds), seeded);
});

test("quoting the letters of a command never changes its effects", () => {
  const styles = [(letter) => letter, (letter) => `\\${letter}`, quote, (letter) => `"${letter}"`];
  const plain = command.filter((code) => !code.includes('"'));
  const check = (code, choices) => {
    const quoted = code.replace(/\S/g, (letter, at) => choices[at % choices.length](letter));
    assert.deepEqual(tagsIn(quoted), tagsIn(code));
  };
  fc.assert(fc.property(plain, fc.array(fc.constantFrom(...styles), { minLength: 1 }), check), seeded);
});

test("a command that is only text never gains an effect", () => {
  const holder = fc.constantFrom(
    (text) => `git commit -m ${quote(text)}`,
    (text) => `git commit -m "$(cat <<'TEXT'\n${text}\nTEXT\n)"`,
    (text) => `grep -rn ${quote(text)} src`,
    (text) => `cat > notes.md <<'TEXT'\n${text}\nTEXT`,
    (text) => `gh issue create --body ${quote(text)}`,
  );
  const check = (code, layers, hold) => assert.deepEqual(tagsIn(hold(wrap(code, layers))), tagsIn(hold("text")));
  fc.assert(fc.property(command, wrappings, holder, check), seeded);
});

const programs = FAMILIES.flatMap((family) => Object.keys(family())).flatMap((names) => names.split("|"));
const symbols = [
  ..."'\"`$(){}[]<>|&;#\\*~=,@!\n\0\f",
  "$(",
  "${",
  "<<E\n",
  "--",
  "-c",
  "-e",
  "-",
  "if",
  "for",
  "do",
  "__proto__",
  "constructor",
];
const piece = fc.oneof(
  fc.constantFrom(...programs),
  fc.constantFrom(...symbols),
  fc.constant(" "),
  fc.string({ maxLength: 3 }),
);

const garbled = fc
  .tuple(fc.array(piece, { maxLength: 12 }), fc.constantFrom("", " "))
  .map(([pieces, separator]) => pieces.join(separator));

/** A wrapper's effects are those of the steps that it runs. */
function assertTagged(code, dialect) {
  const steps = stepsOf(code, {}, { dialect });
  const bare = steps.filter((step) => step.effects.length === 0 && !steps.some(({ parent }) => parent === step));
  assert.deepEqual(
    bare.map(({ text }) => text),
    [],
  );
  return steps;
}

test("no input makes a walker throw, or leaves a step without a tag", () => {
  const check = (code) => {
    for (const dialect of ["bash", "powershell"]) assertTagged(code, dialect);
  };
  fc.assert(fc.property(garbled, check), { ...seeded, numRuns: 3000 });
});

test("a program that is run gets a tag, whatever its arguments and whichever shell hands it on", () => {
  const argument = fc.constantFrom(..."/s /q -f --x a . * $X '' -- run".split(" "), '\\"D:\\a\\"', '"a b"');
  const handOn = fc.constantFrom(
    (line) => line,
    (line) => `cmd /c ${line}`,
    (line) => `cmd /c "${line}"`,
    (line) => `pwsh -c ${quote(line)}`,
    (line) => `bash -c ${quote(line)}`,
  );
  const check = (program, args, hand, dialect) => {
    const code = hand([program, ...args].join(" "));
    assert.notDeepEqual(tagsOf(assertTagged(code, dialect)), [], code);
  };
  // In PowerShell these are keywords, which run nothing.
  const isKeyword = (name) => /^(?:trap|exit|return|break|continue)$/.test(name);
  const program = fc.constantFrom(...programs.filter((name) => /^\w/.test(name) && !isKeyword(name)));
  const dialect = fc.constantFrom("bash", "powershell");
  fc.assert(fc.property(program, fc.array(argument, { maxLength: 4 }), handOn, dialect, check), {
    ...seeded,
    numRuns: 3000,
  });
});
