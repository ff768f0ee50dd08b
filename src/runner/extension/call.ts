// One call to an extension: a fresh process, one JSON request in, one JSON reply out.
import { randomUUID } from "node:crypto";
import { parseAuthoredJson } from "../../formats/json-text.ts";
import { excerpt } from "../../formats/printable.ts";
import { sha256 } from "../../formats/sha256.ts";
import { messageOf } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { formatSize, KIB, MIB, readBytes } from "../../workspace/user-files.ts";
import { withoutLoss } from "../cases/read-document.ts";
import { digestOf } from "../digest.ts";
import { describeExit, runProcess } from "../isolation/process-group.ts";
import { isCredential } from "../runtime/variables.ts";
import { DISCOVERY_PROTOCOL, EXTENSION_PROTOCOL, type Method, RESULTS, Reply, type ResultOf } from "./protocol.ts";

const MAX_MESSAGE_BYTES = 8 * MIB;
const LIMITS = { timeoutMs: 30_000, maxStdoutBytes: MAX_MESSAGE_BYTES, maxStderrBytes: 64 * KIB };

/** The extension broke the protocol, or said that it cannot go on. */
export class ExtensionError extends Error {}

export interface Connection {
  argv: string[];
  folder: string;
  sources: string[];
  sourceDigest: string;
  signal: AbortSignal;
}

export function hashSources(sources: string[]): string {
  return digestOf(sources.map((file) => sha256(readBytes(file, 256 * MIB))).sort());
}

export async function call<Name extends Method>(to: Connection, method: Name, params: object): Promise<ResultOf<Name>> {
  const protocol = method === "describe" ? DISCOVERY_PROTOCOL : EXTENSION_PROTOCOL;
  const heading = { protocol, id: randomUUID(), method };
  try {
    const { result, error, ...echo } = await exchange(to, JSON.stringify({ ...heading, params }));
    if (digestOf(echo) !== digestOf(heading)) throw new Error("its reply must echo protocol, id and method.");
    if ((result === undefined) === (error === undefined)) throw new Error("its reply must have a result or an error.");
    if (error !== undefined) throw new Error(`${excerpt(error.message, 1000)} (${error.code})`);
    return validated<unknown>(RESULTS[method], result, "its result") as ResultOf<Name>;
  } catch (error) {
    throw new ExtensionError(`The extension failed in ${method}: ${messageOf(error)}`);
  }
}

async function exchange(to: Connection, input: string) {
  if (Buffer.byteLength(input) > MAX_MESSAGE_BYTES) {
    throw new Error(`the request is larger than the limit of ${formatSize(MAX_MESSAGE_BYTES)}.`);
  }
  const env = Object.fromEntries(Object.entries(process.env).filter(([name, value]) => !isCredential(name, value)));
  requireUnchanged(to);
  const ended = await runProcess(to.argv, { ...LIMITS, cwd: to.folder, env, input: `${input}\n`, signal: to.signal });
  requireUnchanged(to);
  if (ended.exitCode !== 0) throw new Error(`it ${describeExit(ended)}`);
  return validated(Reply, withoutLoss(parseAuthoredJson(ended.stdout, "its reply"), "its reply"), "its reply");
}

function requireUnchanged({ sources, sourceDigest }: Connection): void {
  if (hashSources(sources) !== sourceDigest) throw new Error("its source files changed during the run.");
}
