// Applies redirects in order: where input comes from, where output goes, and which files that touches.

import type { HereDoc, Redirect, Redirection } from "unbash";
import { hostOf } from "../addresses.ts";
import { secretsIn } from "../credentials.ts";
import type { Flow } from "../effect.ts";
import { resolvePath } from "../paths.ts";
import type { Report } from "../report.ts";
import { UNRESOLVED, valueFrom } from "../unresolved.ts";
import { type Context, derive } from "./context.ts";
import { expandParts, expandText, expandWords } from "./expand.ts";

interface RedirectedFile {
  word: string;
  mode: "read" | "replace" | "append";
  isStdout: boolean;
}

export interface Redirects {
  /** The context for the command under the redirects. */
  context: Context;
  files: RedirectedFile[];
  /** Whether standard output no longer goes where it did. */
  divertsStdout: boolean;
}

const DESCRIPTORS: Record<string, string> = { "/dev/stdout": "1", "/dev/stderr": "2" };

export function applyRedirects(nodes: readonly Redirection[], outer: Context): Redirects {
  if (nodes.length === 0) return { context: outer, files: [], divertsStdout: false };
  const redirects: Redirects = { context: derive(outer), files: [], divertsStdout: false };
  for (const node of nodes) {
    if (node.type === "HereDoc") redirects.context.stdin = hereDocText(node, outer);
    else if (node.type === "Redirect") applyRedirect(node, redirects, outer);
    else if (node.target) redirects.context.stdin = `${expandText(node.target, outer)}\n`;
  }
  return redirects;
}

function hereDocText({ body, delimiter, operator }: HereDoc, context: Context): string {
  const plain = delimiter?.quoted ? body.text : body.text.replace(/\\(?:([$`\\])|\n)/g, "$1");
  const text = body.parts ? expandParts(body.parts, context) : plain;
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

function applyRedirect({ operator, descriptor, target }: Redirect, redirects: Redirects, outer: Context): void {
  const { context, files } = redirects;
  const word = (target && expandWords([target], outer)[0]) ?? "";
  if (operator === "<&") return;
  if (operator === "<") {
    const path = resolvePath(word, outer.shell.cwd, outer.disk);
    const secrets = secretsIn({ cwd: outer.shell.cwd, disk: outer.disk }, [word]);
    context.stdin = (path === null || secrets.length > 0 ? undefined : outer.disk.readFile(path)) ?? valueFrom(secrets);
    files.push({ word, mode: "read", isStdout: false });
    return;
  }
  const copied = operator === ">&" && /^(?:\d+-?|-|\uFFFF)$/.test(word) ? word : DESCRIPTORS[word];
  const given = descriptor && (descriptor.type === "FileDescriptor" ? descriptor.value : -1);
  const isBoth = operator.startsWith("&") || (operator === ">&" && copied === undefined && given === undefined);
  const number = given ?? (operator === "<>" ? 0 : 1);
  const destination: Flow["stdout"] = copied === "1" ? context.stdout : copied === "2" ? context.stderr : "lost";
  if (number === 1) context.stdout = destination;
  if (number === 2 || isBoth) context.stderr = destination;
  if (number === 1 && copied !== "1") redirects.divertsStdout = true;
  if (copied !== undefined) return;
  files.push({ word, mode: operator.endsWith(">>") ? "append" : "replace", isStdout: number === 1 });
}

/** `output` is what the command printed, which a later command of the call may run as a script. */
export function reportRedirects({ files }: Redirects, report: Report, output = UNRESOLVED): void {
  for (const { word, mode, isStdout } of files) {
    const socket = /^\/dev\/(?:tcp|udp)\/(.*)/.exec(word);
    if (socket) report.contacts({ host: hostOf(socket[1]) });
    else if (mode === "read") report.reads(word);
    else {
      const before = mode === "append" ? (report.readFile(word) ?? "") : "";
      const text = isStdout && output !== UNRESOLVED ? before + output : UNRESOLVED;
      if (mode === "append") report.writes(word, "file", text);
      else report.overwrites(word, text);
    }
  }
}
