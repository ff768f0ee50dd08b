// What the evaluation runner must know about the hosts as a group.
import { homedir } from "node:os";
import { basename } from "node:path";
import { HOSTS } from "../hosts.ts";

/** The hosts that can play a trial. */
export const CANDIDATE_HOSTS = HOSTS.flatMap(({ name, title, headless, installer }) =>
  headless ? [{ name, title, headless, manifest: installer.manifest }] : [],
);
export type CandidateHost = (typeof CANDIDATE_HOSTS)[number];

export const PLUGIN_MANIFESTS = CANDIDATE_HOSTS.map(({ manifest }) => manifest);

/** The folders in which a project keeps settings and skills for those hosts. */
export const AGENT_FOLDERS = [
  ...HOSTS.filter(({ headless }) => headless).map((host) => basename(host.files({}, homedir()).home)),
  ".agents",
];

/** The host whose spelling of hook events adapters use. */
export const ADAPTER_HOOK_HOST = "claude";

/** Hosts set each of a hook's variables under its plain name, or with this before it, or both. */
export const HOOK_VARIABLE_PREFIX = "CLAUDE_";
