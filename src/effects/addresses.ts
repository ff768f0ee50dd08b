// Finds the host in a URL or an ssh-style address, and tells loopback from other machines.
import { isResolved } from "./unresolved.ts";

/** The host of `https://user@host:1/path`, `user@host:path` or `host/path`; `null` when it cannot be told. */
export function hostOf(address: string | undefined): string | null {
  if (address === undefined) return null;
  const authority = address.replace(/^[a-z][a-z\d+.-]{0,30}:\/\//i, "").split(/[/?#\\]/, 1)[0] ?? "";
  const hostAndPort = authority.slice(authority.lastIndexOf("@") + 1);
  if (hostAndPort === "::1") return hostAndPort;
  const host = /^\[([^\]]*)\]/.exec(hostAndPort)?.[1] ?? hostAndPort.split(":", 1)[0] ?? "";
  return host !== "" && isResolved(host) ? host.toLowerCase().replace(/\.$/, "") : null;
}

export function isLoopback(host: string | null | undefined): boolean {
  return /^(?:(?:.*\.)?localhost|127(?:\.\d+){1,3}|0\.0\.0\.0|::1?)$/.test(host ?? "");
}

export function isUrl(word: string): boolean {
  return /^[a-z][a-z\d+.-]{0,30}:\/\//i.test(word);
}

/** Whether scp, rsync and git take the word for a place on another machine. One letter before a colon is a drive. */
export function isRemoteAddress(word: string): boolean {
  return isUrl(word) ? !word.startsWith("file:") : /^(?:[^/\\:]{2,}|\uFFFF):/.test(word);
}
