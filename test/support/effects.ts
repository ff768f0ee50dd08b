// Runs commands through the real analysis, over a disk that is held in memory.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyse } from "../../src/effects/analyse.ts";
import { isFinerTag, TAGS, tagsOf } from "../../src/effects/effect.ts";

export const PROJECT = "/project";

/** Files are `{ path: content }`, relative to /project. Content that is not text is JSON. */
export function memoryFacts(files = {}, overrides = {}) {
  const texts = new Map(
    Object.entries(files).map(([name, content]) => [
      /^(?:[A-Z]:)?\//.test(name) ? name : `${PROJECT}/${name}`,
      typeof content === "string" ? content : JSON.stringify(content),
    ]),
  );
  const below = (folder) => [...texts.keys()].filter((path) => path.startsWith(`${folder}/`));
  const isFolder = (path) => path === PROJECT || path === "/tmp" || below(path).length > 0;
  return {
    home: "/home/user",
    temp: "/tmp",
    platform: "posix",
    variable: () => undefined,
    readFile: (path) => texts.get(path),
    list: (folder) => [...new Set(below(folder).map((path) => path.slice(folder.length + 1).split("/")[0]))],
    kind: (path) => (texts.has(path) ? "file" : isFolder(path) ? "folder" : undefined),
    isLink: () => false,
    ...overrides,
  };
}

export function stepsOf(command, files = {}, { dialect = "bash", cwd = PROJECT, ...facts } = {}) {
  return stepsOfCall({ kind: "shell", tool: "Bash", cwd, command, dialect }, memoryFacts(files, facts));
}

/** A fault fails the test. In the product it would pass for `unknown`, which many rows expect. */
export function stepsOfCall(call, facts = memoryFacts()) {
  return analyse(call, facts, (error) => {
    throw error;
  });
}

/** An effect in one line: `delete dist/**`, `write src/*` for some files within, `publish github.com acme/app #main`. */
export function describeEffect({ tag, path, host, resource, ref, package: name, thread }) {
  const suffix = { file: "", tree: "/**", within: "/*" };
  const place = path && (path.path + suffix[path.reach]).replace(`${PROJECT}/`, "");
  const opened = thread && [thread.isNew && "new", thread.kind ?? "thread", thread.id].filter(Boolean).join(" ");
  return [tag, path === null ? "?" : place, host, resource, ref && `#${ref}`, name, opened].filter(Boolean).join(" ");
}

/**
 * One test for each `[command, expected]`. `has` and `not` list tags; `only` lists every broad tag, though `read` may
 * be left out beside others; `finer` lists every finer tag;
 * `effects` lists effects that must be there, as `describeEffect` writes them.
 */
export function expectEffects(rows, files = {}, options = {}) {
  for (const [command, { has = [], not = [], only, finer, effects = [], files: ownFiles }] of rows) {
    test(command, () => {
      const steps = stepsOf(command, { ...files, ...ownFiles }, options);
      const tags = tagsOf(steps);
      const found = steps.flatMap((step) => step.effects.map(describeEffect));
      const shown = `found: ${found.join("; ")}`;
      for (const tag of [...has, ...not, ...(only ?? [])]) assert.ok(TAGS.includes(tag), `${tag} is no tag`);
      for (const tag of has) assert.ok(tags.includes(tag), `lacks ${tag}; ${shown}`);
      for (const tag of not) assert.ok(!tags.includes(tag), `has ${tag}; ${shown}`);
      for (const effect of effects) assert.ok(found.includes(effect), `lacks "${effect}"; ${shown}`);
      if (finer) assert.deepEqual(tags.filter(isFinerTag).toSorted(), finer.toSorted(), shown);
      if (!only) return;
      const compared = tags.filter((tag) => !isFinerTag(tag) && (tag !== "read" || only.includes("read")));
      assert.deepEqual(compared.toSorted(), only.toSorted(), shown);
    });
  }
}

/** One test for each line: those of `having` must get the tag, and those of `lacking` must not. */
export function expectTag(tag, having, lacking, files = {}, options = {}) {
  const rows = (lines, expected) => lines.match(/\S.*/g).map((command) => [command, expected]);
  expectEffects([...rows(having, { has: [tag] }), ...rows(lacking, { not: [tag] })], files, options);
}
