// The product as a user gets it: packed, then installed in a project elsewhere.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { repository, scratchFolder } from "./scratch.ts";

const npm = (cwd, ...args) =>
  execFileSync("npm", args, { cwd, env: { PATH: process.env.PATH, HOME: scratchFolder() }, encoding: "utf8" });

/** The tarball's path. It is packed from a copy without scripts, which would rebuild the plugin under other tests. */
export function packProduct() {
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8"));
  const copy = scratchFolder({ "package.json": manifest });
  const included = manifest.files.filter((name) => !name.startsWith("!"));
  for (const name of included) cpSync(join(repository, name), join(copy, name), { recursive: true });
  return join(copy, npm(copy, "pack", "--silent").trim());
}

/** `shell` runs a command line in that project, with `efg` on PATH and a throwaway home. */
export function installPackedProduct() {
  const [home, tmp] = [scratchFolder(), scratchFolder()];
  const folder = join(scratchFolder({ "my project/package.json": { private: true, type: "module" } }), "my project");
  npm(folder, "install", "--offline", "--no-audit", "--silent", packProduct());

  const env = {
    PATH: [join(folder, "node_modules", ".bin"), process.env.PATH].join(delimiter),
    HOME: home,
    TMPDIR: tmp,
  };
  return { folder, shell: (line) => spawnSync("/bin/sh", ["-ec", line], { cwd: folder, env, encoding: "utf8" }) };
}
