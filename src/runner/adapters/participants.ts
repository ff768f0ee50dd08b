// Finds the adapters that play a run's candidate, judge and reviewer.
import { pathToFileURL } from "node:url";
import * as z from "zod/mini";
import { sha256 } from "../../formats/sha256.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { MIB, readBytes } from "../../workspace/user-files.ts";
import { Id, JsonObject, TimeLimit } from "../cases/fields.ts";
import type { Route } from "../results/formats.ts";
import type { Settings } from "../settings/settings.ts";
import type { Adapter } from "./adapter.ts";
import { importFile } from "./import-file.ts";

export interface Participant {
  adapter: Adapter;
  route: Route;
  /** Files that no trial may read. */
  sources: string[];
}

export type Part = "candidate" | "semantic" | "advisory";
export type Participants = Partial<Record<Part, Participant>>;

const AdapterModule = z.object({
  default: z.object({
    id: Id,
    model: Id,
    effort: Id,
    hostCapabilities: z.optional(z.array(Id)),
    instrumentation: z.optional(z.array(z.object({ id: Id, executionChanging: z.optional(z.boolean()) }))),
    details: z.optional(JsonObject),
    protectedRoots: z.optional(z.array(z.string())),
    timeoutMs: z.optional(TimeLimit),
    run: z.custom((run) => typeof run === "function", "must be a function."),
  }),
});

export function hasRealHost(settings: Settings): boolean {
  return Boolean(settings.host ?? settings["semantic-host"] ?? settings["advisory-host"]);
}

export async function loadParticipants(settings: Settings, trialsRoot: string): Promise<Participants> {
  const participants = {
    candidate: await loadParticipant(settings, "", trialsRoot),
    semantic: await loadParticipant(settings, "semantic-", trialsRoot),
    advisory: await loadParticipant(settings, "advisory-", trialsRoot),
  };
  if (settings["model-script"] && !hasRealHost(settings)) throw new UserError("--model-script needs --host.");
  return participants;
}

async function loadParticipant(
  settings: Settings,
  role: "" | "semantic-" | "advisory-",
  trialsRoot: string,
): Promise<Participant | undefined> {
  const [file, name] = [settings[`${role}adapter-module`], settings[`${role}host`]];
  const [model, effort] = [settings[`${role}model`], settings[`${role}effort`]];
  if (name === undefined) {
    if (model ?? effort) throw new UserError(`--${role}${model ? "model" : "effort"} needs --${role}host.`);
    return file === undefined ? undefined : loadModule(file);
  }
  if (file !== undefined) throw new UserError(`Give --${role}host or --${role}adapter-module, not both.`);
  const { nativeAdapter } = await import("../native/session.ts");
  return participantFor(await nativeAdapter({ name, model, effort }, settings, trialsRoot));
}

async function loadModule(file: string): Promise<Participant> {
  const moduleDigest = sha256(readBytes(file, 64 * MIB));
  if (/\.m?ts$/.test(file)) (await import("./typescript.ts")).allowTypeScript();
  const module = await importFile(pathToFileURL(file).href).catch((error) => {
    throw new UserError(`${file}: could not be loaded: ${messageOf(error)}`);
  });
  if (module.default === undefined) {
    throw new UserError(`${file}: has no default export. Write \`export default { id, model, effort, run }\`.`);
  }
  validated(AdapterModule, { default: module.default }, file);
  const { adapter, route, sources } = participantFor(module.default);
  return { adapter, route: { ...route, moduleDigest }, sources: [...sources, file] };
}

function participantFor(adapter: Adapter): Participant {
  const { id, model, effort, details, protectedRoots = [] } = adapter;
  return { adapter, route: { host: id, model, effort, details }, sources: protectedRoots };
}
