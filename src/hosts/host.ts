// The descriptor of a host: all that the rest of the code may know about it.
import type { HeadlessHost } from "./headless/headless-host.ts";
import type { Answer, EventKind, HostEvent, HostName } from "./host-event.ts";
import type { Installer } from "./install/installer.ts";
import type { Payload } from "./payload.ts";
import type { PermissionFormat } from "./permissions.ts";
import type { TranscriptFormat } from "./transcript.ts";

export interface Host<Name extends string = HostName> {
  /** Also the name of its program. */
  name: Name;
  title: string;
  /** What each `hook_event_name` stands for. It tells a gate from other events when a payload cannot be read. */
  events: Record<string, EventKind>;
  /** Gives a payload the `hook_event_name` and `session_id` that other hosts would have sent. */
  normalise?(payload: Payload): Payload;
  /** Undefined for an event that the guard has no use for. Throws a `UserError` for one that lacks a field. */
  readEvent(payload: Payload): HostEvent | undefined;
  /** What has happened before this event that the host fires no hook for. Each is given once. */
  missedEvents?(event: HostEvent): HostEvent[];
  reply(eventName: string, answer: Answer): Reply;
  /** Whether a saved event shows that it is this host's. */
  recognises(payload: Payload): boolean;
  /** Absent if the host keeps no warm guard. */
  warm?: {
    /** Rebuilds the event from an `mcp_tool` hook's call. */
    readCall(params: Payload): Payload;
    /** Whether results have a standby hook, as calls do. A host whose results can be found at Stop needs none. */
    hasResultStandby: boolean;
    /** Older versions may start the warm guard, but never call it. */
    since?: string;
  };
  /** A turn can end during a command, and no event says so. */
  endsTurnDuringCommand: boolean;
  variables: {
    /** Moves the host's own folder. */
    home: string;
    /** The agent's shell has that variable even when the user has not set it. */
    isHomeAlwaysSet?: boolean;
    /** Others that name a folder. */
    folders: string[];
    /** Any of these marks the agent's shell. */
    agentShell: string[];
    /** For a host that hands those to its hooks too: what it sets, all together, in the agent's shell alone. */
    onlyInShell?: string[];
    /** Holds the session's id in that shell. */
    session?: string;
  };
  files(env: NodeJS.ProcessEnv, home: string): HostFiles;
  /** The files of a project that decide whether our hooks run, relative to its root. */
  projectSettings: string[];
  /** Matches the operands with which the host's program removes or disables a plugin. */
  disablingCommand: RegExp;
  /** Whether nobody can see a dialog, as far as a hook's environment shows. */
  isUnattended?(env: NodeJS.ProcessEnv): boolean | undefined;
  /** Asked about the file of a `settings_change` event. */
  switchesHooksOff?(settingsFile: string): boolean;

  // The hook's bundle leaves these out: see scripts/lazy-modules.ts.
  installer: Installer;
  transcripts: TranscriptFormat;
  headless?: HeadlessHost;
  /** For `efg contract import`. */
  permissions?: PermissionFormat;
}

export interface Reply {
  /** A line of its own before the answer. */
  before?: object;
  /** Absent for silence. */
  json?: object;
  /** A refusal for an event that heeds only exit status 2. */
  stderr?: string;
}

export interface HostFiles {
  /** The host's own folder. */
  home: string;
  /** The user's and the machine's files and folders that decide whether our hooks run. */
  hookSettings: string[];
  /** Where the slash command or skill `NAME` may lie, or `PLUGIN:NAME`. A relative path counts from the project. */
  commands?: string[];
  /** Globs for the host's own plans and memory. */
  notes: string[];
  /** Where warm guards sign in. The host's registration in hooks/ names the same folder. */
  roster?: string;
}
