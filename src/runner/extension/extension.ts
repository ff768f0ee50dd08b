// Meets an extension: asks what it is, and checks that it can work with this runner and host.
import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { KIB, MIB } from "../../workspace/user-files.ts";
import type { Adapter } from "../adapters/adapter.ts";
import type { Participant } from "../adapters/participants.ts";
import { JsonObject } from "../cases/case-format.ts";
import { readJsonDocument } from "../cases/read-document.ts";
import { digestOf } from "../digest.ts";
import type { Settings } from "../settings/flags.ts";
import { type Connection, call, ExtensionError, hashSources } from "./call.ts";
import { Command, EXTENSION_PROTOCOL } from "./protocol.ts";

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
