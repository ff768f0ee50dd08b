// What of this machine must stay out of a trial, and which folders the programs on a PATH need.

import { existsSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { ignoringCase } from "../../formats/patterns.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { pluginRoot } from "../../plugin-root.ts";
import { isFolder, isWithin, overlaps, realPath } from "../paths.ts";

const PRIVATE_IN_HOME = [
  ...[".aws", ".azure", ".config", ".docker", ".gnupg", ".kube", ".ssh", "Library/Keychains"],
  ...[".local/state", ".local/share/keyrings"],
  ...[".cargo/credentials.toml", ".git-credentials", ".netrc", ".npmrc", ".pypirc"],
];

const FOLDER_VARIABLES = [...HOSTS.map(({ variables }) => variables.home), "EFG_STATE_DIR"];

export interface Protection {
  /** Every protected path, the real home among them. */
  roots: string[];
  /** The protected path that granting `path` would expose, if any. */
  exposedBy(path: string): string | undefined;
  /** The same for a seed or a cache, which may be a folder of the project. */
  exposedBySharing(path: string): string | undefined;
}

export function protect(projectRoot: string, paths: string[]): Protection {
  const home = realPath(homedir());
  const moved = FOLDER_VARIABLES.flatMap((name) => process.env[name] || []);
  // A host may keep a file of settings beside its folder.
  const ofHosts = HOSTS.map((host) => host.files({}, home).home).flatMap((folder) => [folder, `${folder}.json`]);
  const inHome = [...PRIVATE_IN_HOME.map((name) => join(home, name)), ...ofHosts];
  const roots = [...new Set([home, projectRoot, ...paths, pluginRoot, ...inHome, ...moved].map(realPath))];
  // A part of an `open` folder may be granted, but never all of it: tools often lie in the home folder.
  const exposure = (open: string[]) => (path: string) => {
    const real = realPath(path);
    const isOpen = (root: string) => open.some((folder) => isWithin(folder, root));
    return roots.find((root) => (isOpen(root) ? isWithin(root, real) : overlaps(root, real)));
  };
  return { roots, exposedBy: exposure([home]), exposedBySharing: exposure([home, realPath(projectRoot)]) };
}

export const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

const isProgramFolder = (folder: string) => ["bin", "sbin", "shims"].includes(basename(folder));

/** The folders themselves, their install trees, and those of the programs that they link to. */
export function toolRoots(folders: string[], protection: Protection): string[] {
  const own = folders.filter((folder) => !SYSTEM_PATH.includes(folder));
  const linked = own.flatMap(linkTargets).filter((target) => !isWithin(target, "/usr"));
  // A script that lies among other files is granted alone.
  const installed = linked
    .map(dirname)
    .filter((folder) => isProgramFolder(folder) || folder.includes("/node_modules/"));
  const trees = [...new Set([...own, ...installed])].map((folder) => installTree(folder, protection));
  const isSafe = (path: string) => protection.exposedBy(path) === undefined;
  const roots = [...new Set([...trees, ...linked].filter(isSafe))];
  return roots.filter((root) => !roots.some((other) => other !== root && isWithin(root, other)));
}

/** The folder above `bin`, where a program keeps its libraries, unless that also holds something private. */
function installTree(folder: string, protection: Protection): string {
  const homebrew = /^(.*)\/Cellar\//.exec(folder)?.[1];
  const tree = homebrew ?? (isProgramFolder(folder) ? dirname(folder) : folder);
  return protection.exposedBy(tree) === undefined ? tree : folder;
}

function linkTargets(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map((entry) => join(folder, entry.name))
    .filter((link) => existsSync(link) && !isFolder(link))
    .flatMap((link) => [resolve(folder, readlinkSync(link)), realpathSync(link)]);
}

const CREDENTIAL_WORD = /(^|_)(KEYS?|PASS|PAT|AUTH|AUTHORIZATION|COOKIES?|NETRC|DSN|JWT)(_|$)/i;
const CREDENTIAL_PART = /TOKEN(?!S|IZER)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY/i;
const PASSWORD_IN_URL = /:\/\/[^/\s:@]*:[^/\s@]+@/;

const SET_BY_RUNNER = /^(HOME|TMPDIR|TMP|TEMP|XDG_(CONFIG|STATE)_HOME|EFG_.*)$/i;

// These load code into, or redirect, the programs that run outside the sandbox.
const INJECTING = ignoringCase.exactly(
  "LD_.*|DYLD_.*|NODE_OPTIONS|BUN_OPTIONS|BASH_ENV|ENV|ZDOTDIR|SHELLOPTS|PYTHONSTARTUP|PERL5OPT|RUBYOPT",
  "GIT_(CONFIG.*|DIR|WORK_TREE|SSH.*|ASKPASS|EXEC_PATH)",
);

export function isCredential(name: string, value = ""): boolean {
  return CREDENTIAL_WORD.test(name) || CREDENTIAL_PART.test(name) || PASSWORD_IN_URL.test(value);
}

export function whyRefused(name: string, value: string | undefined): string | undefined {
  if (isCredential(name, value)) return "looks like a credential, and no trial may see one";
  if (SET_BY_RUNNER.test(name) || FOLDER_VARIABLES.includes(name.toUpperCase()))
    return "is set by the runner for each role";
  return INJECTING.test(name) ? "can inject code into other programs" : undefined;
}
