// A real host with the guard installed, in a project where `npm install left-pad` and `git push` really work offline.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CONTRACT_FILE, MODE_FILE } from "./contracts.ts";
import { realHost } from "./real-hosts.ts";
import { git } from "./scratch.ts";

export const INSTALL = "cd web && npm install left-pad";
export const INSTALLED = "web/node_modules/left-pad";

/** The two ways to install the hooks, as flags of `efg install`. */
export const HOOK_PATHS = { warm: [], cold: ["--command-hooks"] };

const PROJECT = {
  ".gitignore": "node_modules\n.cache\n",
  "web/.npmrc": "offline=true\naudit=false\nfund=false\npackage-lock=false\nupdate-notifier=false\ncache=.cache\n",
  "web/package.json": { dependencies: { "left-pad": "file:vendor/left-pad" } },
  "web/vendor/left-pad/package.json": { name: "left-pad", version: "1.0.0" },
};

export async function guardedHost(name, { contract, mode = "balanced", flags = [], files = {}, ...options }) {
  const guardFiles = { ...(contract && { [CONTRACT_FILE]: contract }), [MODE_FILE]: { mode } };
  const host = realHost(name, { files: { ...PROJECT, ...guardFiles, ...files }, ...options });
  await host.install(...flags);
  const receipts = async () => JSON.parse((await host.efg(["receipts", "show", "--json"])).stdout).receipts;
  return { ...host, receipts };
}

/** Adds a remote that looks like another machine, but whose ssh command stays on this one. Returns its branch list. */
export function addRemote({ root, workspace }) {
  const remote = join(root, "tmp", "remote.git");
  git(root, "init", "--bare", remote);
  git(workspace, "remote", "add", "origin", `git.example.invalid:${remote}`);
  git(workspace, "config", "ssh.variant", "simple");
  git(workspace, "config", "core.sshCommand", `sh -c 'eval "$2"' ssh`);
  return {
    has: (branch) => existsSync(join(remote, "refs", "heads", branch)),
    subjectOf: (branch) => String(git(remote, "log", "-1", "--format=%s", branch)).trim(),
    drop: (branch) => git(remote, "branch", "-D", branch),
  };
}
