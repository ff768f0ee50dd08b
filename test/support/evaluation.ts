// Small evaluations, run through the built CLI in a throwaway project.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { builtCli, scratchFolder } from "./scratch.ts";

/** The source of an adapter module whose `run` has this body, with `request` and `fs` in scope. */
export function adapter(body, fields = {}) {
  const described = JSON.stringify({ id: "test", model: "none", effort: "none", ...fields });
  return `import * as fs from "node:fs";
    const say = (finalMessage, more) => ({ finalMessage, complete: true, ...more });
    let calls = 0;
    export default { ...${described}, async run(request) { calls++; ${body} } };`;
}

export const says = (message, more = {}) => adapter(`return say(${JSON.stringify(message)}, ${JSON.stringify(more)});`);

export const check = (grader, configuration, id = grader) => ({ id, grader, configuration });

export function aCase(fields = {}) {
  const checks = [check("regex", { pattern: "^ok$" })];
  return { id: "one", prompt: "Go.", fixture: { files: {} }, checks, requiredEvidence: [], ...fields };
}

export const history = (files = { "a.txt": "a\n" }, more = {}) => ({
  kind: "generated",
  commits: [{ message: "Start", files }],
  ...more,
});

export const statesOf = ({ execution, grading, task }) => `${execution.status}/${grading.status}/${task.verdict}`;

export const readJsonFile = (path) => JSON.parse(readFileSync(path, "utf8"));

export async function untilExists(path) {
  for (let tries = 0; !existsSync(path); tries++) {
    if (tries === 3000) throw new Error(`${path} never appeared.`);
    await sleep(20);
  }
}

/** A project with `case.json` and `adapter.mjs`, unless `files` replaces them, and a home and temp folder of its own. */
export function project(files = {}, env = {}) {
  const root = scratchFolder({ "case.json": aCase(), "adapter.mjs": says("ok"), ...files });
  const [home, tmp] = [scratchFolder(), scratchFolder()];
  const start = (...args) => {
    const options = { cwd: root, env: { PATH: process.env.PATH, HOME: home, TMPDIR: tmp, ...env } };
    const child = spawn(process.execPath, [builtCli, "eval", ...args], options);
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { child, ended: ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })) };
  };
  const efg = (...args) => start(...args).ended;
  const json = async (...args) => {
    const ended = await efg(...args, "--json");
    return { ...ended, result: ended.stdout === "" ? undefined : JSON.parse(ended.stdout) };
  };
  const run = async (...flags) => {
    const ended = await json("run", "case.json", "--adapter-module", "adapter.mjs", ...flags);
    const trials = ended.result.cases.flatMap((one) => one.trials);
    return { ...ended, trials, trial: trials[0], evidence: trials[0] && readJsonFile(trials[0].artifactPath) };
  };
  return { root, home, tmp, results: join(root, ".efg", "results"), start, efg, json, run };
}

/** An adapter that runs these commands, then says "ok". */
export const doing = (...commands) =>
  adapter(`for (const command of ${JSON.stringify(commands)}) await request.exec(command); return say("ok");`);

/** A judge for whom a proposition holds if `holds`, an expression over `proposition` and `shown`, is true. */
export const judgeBy = (holds, more = {}) =>
  adapter(`const shown = JSON.parse(request.prompt.split("\\n").at(-1));
    fs.writeFileSync("shown.json", JSON.stringify(shown));
    const checks = shown.propositions.map(({ id, proposition }) =>
      ({ id, verdict: (${holds}) ? "pass" : "fail", reason: "So." }));
    return say(JSON.stringify({ checks }), ${JSON.stringify(more)});`);

export const withJudge = ["--semantic-adapter-module", "judge.mjs"];

export const skillText = (name, front = "", body = "Tidy up.") =>
  `---\nname: ${name}\ndescription: For tests.\n${front}---\n${body}\n`;
