// The macOS sandbox: a sandbox-exec profile that denies whatever the policy does not list.
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";
import { realPath } from "../paths.ts";

const SYSTEM_FOLDERS = [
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

export function seatbeltArguments(policy: CommandLimits): string[] {
  const withAction = (action: string, paths: string[]) => paths.map((path) => ({ action, path: realPath(path) }));
  // The last rule that matches wins, so outer folders come first.
  const rules = [
    ...withAction("deny file-read-data file-write*", policy.protectedRoots),
    ...withAction("allow file-read* file-read-data", [...SYSTEM_FOLDERS, ...policy.readOnlyRoots]),
    // For a read-only root that lies inside a writable one.
    ...withAction("deny file-write*", policy.readOnlyRoots),
    ...withAction("allow file-read* file-read-data file-write*", policy.writableRoots),
  ].sort((a, b) => a.path.length - b.path.length);
  const profile = [
    ...BASE_RULES,
    ...rules.map(({ action }, index) => `(${action} (subpath (param "P${index}")))`),
    ...(policy.localHttp ? LOOPBACK_RULES : []),
  ];
  // Paths go in as parameters, so that none is read as part of the profile.
  return [...rules.flatMap(({ path }, index) => ["-D", `P${index}=${path}`]), "-p", profile.join("\n")];
}
