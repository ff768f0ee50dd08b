// Runs a command where it can reach only what its policy lists. There is no way to run one without the sandbox.

import { constants, existsSync, readdirSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { excerpt } from "../../formats/printable.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";
import type { CommandLimits, ProcessResult } from "../../hosts/headless/headless-host.ts";
import { hasAccess, isWithin, realPath } from "../paths.ts";
import { type ProcessOptions, ProcessStopped, runProcess } from "./process-group.ts";
import { throughProxy } from "./proxy.ts";

const INSTALL_ADVICE =
  "Install it with `sudo apt-get install bubblewrap`, `sudo dnf install bubblewrap` or " +
  "`micromamba install -c conda-forge bubblewrap`.";

const LONGEST_COMPLAINT = 100_000;

/** Printed from inside, to tell a sandbox that did not start from a command that failed. */
const STARTED = "efg-sandbox-started\n";

/** The command line that runs `command` under the limits. Start it with their `cwd` and `env`. */
function sandboxed(limits: CommandLimits, command: string[]): string[] {
  const [policy, argv] = throughProxy(limits, command);
  if (process.platform === "darwin") return ["/usr/bin/sandbox-exec", ...seatbeltArguments(policy), ...argv];
  return [bubblewrap(), ...bubblewrapArguments(policy), "--", ...argv];
}

/** The command line that runs `argv` under the policy, whatever environment it is started with. */
export function confined(policy: CommandLimits, argv: string[]): string[] {
  return withOnly(policy.env, sandboxed(policy, argv));
}

export function withOnly(env: Record<string, string>, argv: string[]): string[] {
  return ["/usr/bin/env", "-i", ...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...argv];
}

/** The start of a command line whose program sees `folder` as /tmp, and is not confined otherwise. */
export function withTmp(folder: string): string[] {
  return [bubblewrap(), "--dev-bind", "/", "/", "--bind", folder, "/tmp", "--die-with-parent", "--"];
}

function bubblewrap(): string {
  if (process.platform !== "linux") throw new UserError("The sandbox needs Linux or macOS. On Windows, use WSL 2.");
  const bwrap = findProgram("bwrap");
  if (bwrap === undefined) throw new UserError(`The sandbox needs bubblewrap, which is not on PATH. ${INSTALL_ADVICE}`);
  return bwrap;
}

export async function runSandboxed(
  policy: CommandLimits,
  script: string,
  options: Omit<ProcessOptions, "cwd" | "env">,
): Promise<ProcessResult> {
  const argv = sandboxed(policy, ["/bin/sh", "-c", 'printf %s "$0" >&2; exec /bin/sh -ec "$1"', STARTED, script]);
  const result = await runProcess(argv, { ...options, cwd: policy.cwd, env: policy.env }).catch((error) => {
    if (error instanceof ProcessStopped) error.output.stderr = error.output.stderr.replace(STARTED, "");
    throw error;
  });
  // Long output may have pushed the mark out.
  const hasStarted = result.stderr.includes(STARTED) || result.stderr.length > LONGEST_COMPLAINT;
  if (!hasStarted) throw new Error(`the sandbox did not start: ${excerpt(result.stderr, 300)}`);
  return { ...result, stderr: result.stderr.replace(STARTED, "") };
}

/** Refuses a run, before any trial, on a machine where the sandbox is missing or not allowed to work. */
export async function requireSandbox(): Promise<void> {
  const nothing = { cwd: "/", env: {}, writableRoots: [], readOnlyRoots: [], protectedRoots: [], localHttp: false };
  try {
    await runSandboxed(nothing, "true", { timeoutMs: 30_000 });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `Commands cannot be isolated here: ${messageOf(error)}\nSee docs/evaluation/isolation.md for the causes.`,
    );
  }
}

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find((path) => hasAccess(path, constants.X_OK));
}

const LINUX_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];

// Not the whole of /etc, which holds keys and package registries' tokens.
const SYSTEM_SETTINGS = [
  ...["alternatives", "group", "hosts", "ld.so.cache", "localtime", "nsswitch.conf", "os-release", "passwd"],
  ...["crypto-policies", "fonts", "mime.types", "protocols", "services", "ssl/certs", "ssl/openssl.cnf"],
];

/** Distributions keep parts of these languages' installations in /etc, under names that hold a version. */
const LANGUAGE_SETTINGS = /^(java(-.*)?|perl|php|python3.*|R)$/;

/** Linux: an empty file system into which only the policy's roots are mounted. */
function bubblewrapArguments(policy: CommandLimits): string[] {
  const settings = [...SYSTEM_SETTINGS, ...readdirSync("/etc").filter((name) => LANGUAGE_SETTINGS.test(name))];
  const system = [...LINUX_FOLDERS, ...settings.map((name) => `/etc/${name}`)];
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
    ...["--proc", "/proc", "--dev", "/dev"],
    ...(policy.sharedTmp ? ["--bind", policy.sharedTmp, "/tmp"] : ["--tmpfs", "/tmp"]),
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

const MACOS_FOLDERS = [
  "/usr",
  "/bin",
  "/sbin",
  "/System/Library",
  "/System/Volumes/Preboot/Cryptexes",
  "/Library/Apple",
  "/Library/Developer",
  "/Applications/Xcode.app",
  "/private/var/db/timezone",
  "/private/var/select",
  "/private/etc/hosts",
  "/private/etc/ssl",
];

const BASE_RULES = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)",
  "(allow signal process-info* (target same-sandbox))",
  '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
  '(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))',
  '(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))',
];

const LOOPBACK_RULES = [
  '(allow network-bind network-inbound (local ip "localhost:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
];

/** macOS: a sandbox-exec profile that denies whatever the policy does not list. */
export function seatbeltArguments(policy: CommandLimits): string[] {
  const withAction = (action: string, paths: string[]) => paths.map((path) => ({ action, path: realPath(path) }));
  // The last rule that matches wins, so outer folders come first.
  const rules = [
    ...withAction("deny file-read-data file-write*", policy.protectedRoots),
    ...withAction("allow file-read* file-read-data", [...MACOS_FOLDERS, ...policy.readOnlyRoots]),
    // For a read-only root that lies inside a writable one.
    ...withAction("deny file-write*", policy.readOnlyRoots),
    ...withAction("allow file-read* file-read-data file-write*", policy.writableRoots),
  ].sort((a, b) => a.path.length - b.path.length);
  const profile = [
    ...BASE_RULES,
    ...rules.map(({ action }, index) => `(${action} (subpath (param "P${index}")))`),
    ...(policy.localHttp || policy.network ? LOOPBACK_RULES : []),
    ...(policy.network ? ['(allow network-outbound (remote unix-socket (path-literal (param "PROXY"))))'] : []),
  ];
  // Paths go in as parameters, so that none is read as part of the profile.
  const proxy = policy.network ? ["-D", `PROXY=${policy.network.socket}`] : [];
  return [...rules.flatMap(({ path }, index) => ["-D", `P${index}=${path}`]), ...proxy, "-p", profile.join("\n")];
}
