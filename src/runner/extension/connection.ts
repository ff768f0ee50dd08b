// The extension protocol: a fresh process for each call, one JSON request in, one JSON reply out.

import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as z from "zod/mini";
import { parseAuthoredJson } from "../../formats/authored-json.ts";
import { digestOf } from "../../formats/canonical-json.ts";
import { excerpt } from "../../formats/printable.ts";
import { sha256 } from "../../formats/sha256.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { formatSize, KIB, MIB, readBytes } from "../../workspace/user-files.ts";
import type { Adapter } from "../adapters/adapter.ts";
import type { Participant } from "../adapters/participants.ts";
import { Instrumentation } from "../adapters/result.ts";
import { Id, JsonObject, RelativePath } from "../cases/fields.ts";
import { readJsonDocument, withoutLoss } from "../cases/read-document.ts";
import { describeExit, runProcess } from "../isolation/process-group.ts";
import { CheckStatus, DomainOutcome, Metric } from "../results/formats.ts";
import { isCredential } from "../runtime/access.ts";
import type { Settings } from "../settings/settings.ts";

const DISCOVERY_PROTOCOL = "efg.discovery.v1";
const EXTENSION_PROTOCOL = "efg.extension.v1";

const list = <Item extends z.ZodMiniType>(item: Item) => z._default(z.array(item), []);

const Command = z.array(z.string()).check(z.minLength(1));

const Reply = z.strictObject({
  protocol: z.string(),
  id: z.string(),
  method: z.string(),
  result: z.optional(z.unknown()),
  error: z.optional(z.object({ code: z.union([z.string(), z.number()]), message: z.string() })),
});

const PreparedFile = z.strictObject({
  id: Id,
  relativePath: RelativePath,
  sha256: z.string(),
  contentBase64: z.optional(z.base64("must be Base64.")),
  /** A file, relative to the command file. */
  sourceRef: z.optional(z.string()),
  gitExclude: z.optional(z.boolean()),
  executable: z.optional(z.boolean()),
});
export type PreparedFile = z.infer<typeof PreparedFile>;

export const RESULTS = {
  describe: z.strictObject({
    extension: z.strictObject({ id: Id, version: Id }),
    protocols: z.array(z.string()),
    requiredCapabilities: list(Id),
    optionalCapabilities: list(Id),
    graders: list(Id),
    // Accepted but never applied: only checks decide a verdict.
    taskVerdictPolicies: list(Id),
  }),
  resolve: z.strictObject({ cases: z.array(z.unknown()).check(z.minLength(1)) }),
  prepare: z.strictObject({
    artifacts: list(PreparedFile),
    requestedInstrumentation: list(Instrumentation),
    fixtureSetup: z.optional(
      z.union([
        Command,
        z.strictObject({ command: Command, environment: z.optional(z.record(z.string(), z.string())) }),
      ]),
    ),
    extensionData: z.optional(z.unknown()),
  }),
  evaluate: z.strictObject({
    checks: list(
      z.strictObject({ id: Id, status: CheckStatus, detail: z.optional(z.string()), evidenceRefs: list(Id) }),
    ),
    metrics: list(Metric),
    domainOutcomes: list(DomainOutcome),
    // Likewise never applied.
    taskVerdictRecommendation: z.optional(z.unknown()),
  }),
};

export type Method = keyof typeof RESULTS;
export type ResultOf<Name extends Method> = z.infer<(typeof RESULTS)[Name]>;

const ENGINE_CAPABILITIES = ["efg.fixture.setup", "efg.host.continuation", "efg.case.contract"];

export interface Extension extends Connection {
  graders: string[];
  configuration: object;
  host: { id: string; model: string; effort: string; capabilities: string[] } | null;
  hostInstrumentation: NonNullable<Adapter["instrumentation"]>;
  /** The configuration may hold secrets, so only its digest is recorded. */
  identity: { id: string; version: string; sourceDigest: string; configurationDigest: string };
}

export async function openExtension(
  settings: Settings,
  candidate: Participant | undefined,
  signal: AbortSignal,
): Promise<Extension | undefined> {
  const { "extension-command-file": commandFile, "extension-configuration-file": file } = settings;
  if (commandFile === undefined) {
    if (file === undefined && settings["extension-source-file"].length === 0) return undefined;
    throw new UserError("The --extension-… settings need --extension-command-file.");
  }
  const connection = connect(commandFile, settings["extension-source-file"], signal);
  const configuration = file === undefined ? {} : validated(JsonObject, readJsonDocument(file, MIB), file);
  const adapter = candidate?.adapter;
  const hostCapabilities = adapter?.hostCapabilities ?? [];
  const offer = { protocols: [EXTENSION_PROTOCOL], engineCapabilities: ENGINE_CAPABILITIES, hostCapabilities };
  const { extension, protocols, requiredCapabilities, graders } = await call(connection, "describe", offer);
  if (!protocols.includes(EXTENSION_PROTOCOL)) throw new ExtensionError(`The extension lacks ${EXTENSION_PROTOCOL}.`);
  const missing = requiredCapabilities.filter((name) => ![...ENGINE_CAPABILITIES, ...hostCapabilities].includes(name));
  if (missing.length > 0) throw new ExtensionError(`The extension needs ${missing.join(", ")}, which this run lacks.`);
  return {
    ...connection,
    graders,
    configuration,
    host: adapter
      ? { id: adapter.id, model: adapter.model, effort: adapter.effort, capabilities: hostCapabilities }
      : null,
    hostInstrumentation: adapter?.instrumentation ?? [],
    identity: { ...extension, sourceDigest: connection.sourceDigest, configurationDigest: digestOf(configuration) },
  };
}

function connect(commandFile: string, declaredSources: string[], signal: AbortSignal): Connection {
  const argv = validated(Command, readJsonDocument(commandFile, 64 * KIB), commandFile);
  const folder = dirname(commandFile);
  const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();
  const scripts = argv.slice(1).map((argument) => resolve(folder, argument));
  const sources = [...new Set([commandFile, ...scripts.filter(isFile), ...declaredSources])];
  return { argv, folder, sources, sourceDigest: hashSources(sources), signal };
}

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

function hashSources(sources: string[]): string {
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
