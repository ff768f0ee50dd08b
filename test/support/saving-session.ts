// A session under `careful` whose commands really run, in a scratch repository.
import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { guardedSession } from "./guarded-session.ts";
import { repository, scratchBase, scratchFolder, scratchRepository, writeFiles } from "./scratch.ts";

export const CAREFUL = JSON.parse(readFileSync(join(repository, "contracts", "careful.json"), "utf8"));

const COMMITTED = {
  ".gitignore": ".env\n*.db\nnode_modules\ndist\nout\n",
  "package.json": "{}",
  ".env.example": "KEY=\n",
  "src/sql.py": "committed\n",
  "src/app.py": "committed too\n",
};

/** The user commits long before the session starts. */
export function bash(cwd, command, { isUser = false } = {}) {
  const [name, email] = ["Test", "test@example.invalid"];
  const identity = {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
  const date = isUser && { GIT_AUTHOR_DATE: "2020-01-01T00:00:00Z", GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" };
  const env = { PATH: process.env.PATH, HOME: scratchBase, GIT_CONFIG_NOSYSTEM: "1", ...identity, ...date };
  return spawnSync("bash", ["-c", command], { cwd, env, encoding: "utf8" });
}

/** The contract is the user's own, so that no command can take it away. `before` is what the user has done. */
export async function savingSession({
  committed = {},
  files = {},
  before = "",
  env,
  contract = CAREFUL,
  host = "claude",
} = {}) {
  const layer = ".config/execution-fidelity-guard";
  const home = scratchFolder({ [`${layer}/contract.json`]: contract, [`${layer}/config.json`]: { mode: "balanced" } });
  const root = scratchRepository({ ...COMMITTED, ...committed });
  writeFiles(root, files);
  if (before) bash(root, before, { isUser: true });
  const session = guardedSession(host, { root, home, env });
  // File times are coarse, so what the user does must lie clearly apart from the agent's calls.
  const pause = () => sleep(25);
  await pause();
  await session.prompt("Please look into the totals.");

  return {
    ...session,
    read: (name) => readFileSync(join(root, name), "utf8"),
    /** Runs the command whatever the guard says, as after a yes, and gives what it said. */
    async run(command, really = command) {
      const answer = await session.shell(command);
      bash(root, really);
      await session.ran(command);
      return answer;
    },
    async fileTool(tool_name, name, content) {
      const call = {
        tool_name,
        tool_input: { file_path: join(root, name) },
        tool_use_id: `${tool_name} ${Math.random()}`,
      };
      const answer = await session.send("PreToolUse", call);
      writeFiles(root, { [name]: content });
      await session.send("PostToolUse", { ...call, tool_response: {} });
      return answer;
    },
    async user(command) {
      await pause();
      bash(root, command, { isUser: true });
      await pause();
    },
  };
}

/** Each file and link outside `.git`, with its mode and bytes. */
export function treeOf(folder, prefix = "") {
  const entries = readdirSync(join(folder, prefix))
    .filter((name) => name !== ".git")
    .flatMap((name) => {
      const path = join(folder, prefix, name);
      const stats = lstatSync(path);
      if (stats.isDirectory()) return Object.entries(treeOf(folder, join(prefix, name)));
      const content = stats.isSymbolicLink() ? `-> ${readlinkSync(path)}` : readFileSync(path, "base64");
      return [[join(prefix, name), `${stats.mode.toString(8)} ${content}`]];
    });
  return Object.fromEntries(entries);
}
