// The Linux sandbox: an empty file system into which only the policy's roots are mounted.

import { existsSync, readdirSync, statSync } from "node:fs";
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";
import { isWithin, realPath } from "../paths.ts";

const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];

// Not the whole of /etc, which holds keys and package registries' tokens.
const SYSTEM_SETTINGS = [
  ...["alternatives", "group", "hosts", "ld.so.cache", "localtime", "nsswitch.conf", "os-release", "passwd"],
  ...["crypto-policies", "fonts", "mime.types", "protocols", "services", "ssl/certs", "ssl/openssl.cnf"],
];

/** Distributions keep parts of these languages' installations in /etc, under names that hold a version. */
const LANGUAGE_SETTINGS = /^(java(-.*)?|perl|php|python3.*|R)$/;

export function bubblewrapArguments(policy: CommandLimits): string[] {
  const settings = [...SYSTEM_SETTINGS, ...readdirSync("/etc").filter((name) => LANGUAGE_SETTINGS.test(name))];
  const system = [...SYSTEM_FOLDERS, ...settings.map((name) => `/etc/${name}`)];
  const readable = [...system, ...policy.readOnlyRoots].filter(existsSync);
  const mounts = [
    ...readable.map((path) => ({ path, option: ["--ro-bind", path] })),
    ...readable.flatMap((root) => coversWithin(root, policy.protectedRoots)),
    ...policy.writableRoots.map((path) => ({ path, option: ["--bind", path] })),
  ];
  // Outer folders first, so that the most specific rule for a path is the one that shows.
  mounts.sort((a, b) => a.path.length - b.path.length);
  return [
    // The new network namespace has a loopback of its own and nothing else.
    ...["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...mounts.flatMap(({ path, option }) => [...option, path]),
    ...["--chdir", policy.cwd],
  ];
}

/** Mounts that hide the protected paths below `root`, under the name by which `root` is mounted. */
function coversWithin(root: string, protectedRoots: string[]) {
  const real = realPath(root);
  return protectedRoots
    .filter((hidden) => hidden !== real && isWithin(hidden, real) && existsSync(hidden))
    .map((hidden) => ({
      path: root + hidden.slice(real.length),
      option: statSync(hidden).isDirectory() ? ["--tmpfs"] : ["--ro-bind", "/dev/null"],
    }));
}
