import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { test } from "node:test";
import { jsonSchemas } from "../scripts/public-formats.ts";
import { HOST_NAMES } from "../src/hosts/hosts.ts";
import { repository } from "./support/scratch.ts";

const PURE = ["formats", "effects", "contract", "evidence", "engine", "session"];
const WIRING = [...PURE, "workspace", "world", "hosts", "store", "hook"];

/** The folders that each folder's code may import. Types may come from anywhere. */
const MAY_IMPORT = {
  formats: [],
  effects: ["formats"],
  contract: ["formats", "effects"],
  evidence: ["formats", "effects", "contract", "engine"],
  engine: ["formats", "effects", "contract"],
  session: PURE,
  workspace: PURE,
  hosts: [...PURE, "workspace"],
  store: [...PURE, "workspace", "hosts"],
  world: [...PURE, "workspace", "hosts", "store"],
  hook: WIRING,
  audit: WIRING,
  runner: [...WIRING, "audit"],
  cli: [...WIRING, "audit", "runner"],
};

const source = join(repository, "src");
const files = readdirSync(source, { recursive: true })
  .filter((name) => name.endsWith(".ts") && name.includes(sep))
  .map((name) => ({ name, folder: name.split(sep)[0], text: readFileSync(join(source, name), "utf8") }));

const importsOf = ({ text }) =>
  [...text.matchAll(/^(?:import|export) (?!type )(?:[^;"]* from )?"([^"]+)"|\bimport\("([^"]+)"\)/gm)].map(
    (m) => m[1] ?? m[2],
  );

test("imports point one way", () => {
  const wrong = files.flatMap((file) =>
    importsOf(file)
      .filter((path) => path.startsWith("."))
      .map((path) => relative(source, join(source, dirname(file.name), path)))
      .filter((path) => {
        const [folder] = path.split(sep);
        return folder in MAY_IMPORT && folder !== file.folder && !MAY_IMPORT[file.folder].includes(folder);
      })
      .map((path) => `${file.name} imports ${path}`),
  );
  assert.deepEqual(wrong, []);
});

test("the pure folders reach no file, clock, environment or process", () => {
  const isImpure = (file) =>
    importsOf(file).some((path) => /^node:(?!path$|crypto$|util$)/.test(path)) ||
    /\b(?:process\.(?:env|cwd|platform|getBuiltinModule)|Date\.now|new Date\(\)|Math\.random)/.test(
      file.text.replace(/"[^"\n]*"|`[^`]*`|\/\/.*/g, ""),
    );
  assert.deepEqual(
    files.filter((file) => PURE.includes(file.folder) && isImpure(file)).map(({ name }) => name),
    [],
  );
});

/** These know programs, their files and review bots by name, and some share a host's. */
const VOCABULARY = /^(?:effects.(?:programs|credentials|named-tools)|session.requests.english)/;

test("no code outside hosts/ names a host", () => {
  const hostName = new RegExp(`(?<![a-z])(?:${HOST_NAMES.join("|")})`, "i");
  const code = ({ text }) => text.replace(/^\s*(?:\/\/|\/?\*).*/gm, "").replace(/(?<=[a-z])[A-Z]/g, " $&");
  const naming = files.filter((file) => !VOCABULARY.test(file.name) && hostName.test(code(file)));
  assert.deepEqual([...new Set(naming.map(({ folder, name }) => (folder === "hosts" ? folder : name)))], ["hosts"]);
});

test("schemas/ holds what `npm run schemas` writes", () => {
  const folder = join(repository, "schemas");
  const stored = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  assert.deepEqual(new Map(stored), jsonSchemas());
});

test("the pages for contributors name only paths that exist", () => {
  const text = ["docs/architecture.md", "CONTRIBUTING.md"].map((page) => readFileSync(join(repository, page), "utf8"));
  const paths = text.join().match(/(?<=`)(?:src|test|scripts|hooks|contracts)\/[a-z./-]*(?=`)/g);
  assert.deepEqual(
    paths.filter((path) => !existsSync(join(repository, path))),
    [],
  );
});
