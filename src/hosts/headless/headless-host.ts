// What it takes to run a host with nobody watching, in a throwaway home, and to learn what happened.
import type { HostCli } from "../install/host-cli.ts";
import type { Dialect } from "../scripted-model/dialect.ts";

export interface HeadlessHost {
  dialect: Dialect;
  skills: SkillConvention;
  /** Flags of `efg eval run`, each named `--HOST-NAME`. One without `choices` is a switch. */
  options: Record<string, { help: string; choices?: string[] }>;
  /** The flag, named alike, that gives a saved login. */
  loginFlag: { name: string; help: string };
  /** What the host reads from every folder above the one that it works in. */
  inheritedFiles: string[];
  /** Beside the usual ones, the variables with which it reaches its vendor from a company's network. */
  networkVariables: string[];
  reportsCost: boolean;
  /** Whether a plugin's default hooks file counts beside those that its manifest names. */
  alwaysLoadsDefaultHooks: boolean;
  /** How a plugin's hooks file starts an executable. */
  hookHandler(script: string): object;
  /** Throws if there is none. A `file` that the user names has no fallback. */
  findLogin(file: string | undefined, env: NodeJS.ProcessEnv): Login;
  /** Throws if the host cannot confine commands here. Gives the folders of its own that they need. */
  checkSandbox?(cli: HostCli): string[];
  open(setup: HeadlessSetup): Promise<HeadlessSession>;
}

export interface SkillConvention {
  /** Where in a project the host finds skills. */
  folder: string;
  /** Whether the host heeds `paths` and `disable-model-invocation` in a skill's front matter. */
  hidesSkills: boolean;
  /** Whether it puts a plugin's name before a skill's even if that starts with it already. */
  repeatsPluginName?: boolean;
  /** Why the host would pass over a SKILL.md with this text, if it would. */
  findFault?(text: string): string | undefined;
  /** A prompt that calls the skill, from the text before and after the call. */
  invoke(before: string, name: string, after: string): string;
}

export interface Login {
  /** For the host's own process, never for its commands. */
  env: Record<string, string>;
  file?: string;
  /** Every value that must not be kept. */
  secrets(): string[];
}

export type ModelAccess = { kind: "scripted"; url: string } | ({ kind: "login" } & Login);

/** All that the agent's commands may reach. */
export interface CommandLimits {
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  writableRoots: string[];
  /** Beside the system's own programs and libraries. */
  readOnlyRoots: string[];
  /** Hidden even where a read-only root holds them. */
  protectedRoots: string[];
  localHttp: boolean;
  /** On Linux, the folder that commands see as /tmp. Without it, each command has an empty one. */
  sharedTmp?: string;
  /** The hosts that commands may reach, and the socket of the proxy that lets only those through. */
  network?: { hosts: string[]; socket: string };
}

/** A program to start, or an address that the host itself connects to. */
export type McpServer = { command: string; args: string[] } | { url: string };

/** One call of a tool. A shell command is `Bash` with `{ command }`, whatever its host calls it. */
export interface RecordedCall {
  tool: string;
  input: unknown;
  output?: string;
  /** It was refused, or it ended in an error. */
  failed?: boolean;
}

/** A turn was cut off at the limit on the model's replies. */
export class TurnLimitReached extends Error {}

export interface ProcessResult {
  /** As a shell reports it: 128 plus the number of a fatal signal. */
  exitCode: number;
  stdout: string;
  stderr: string;
}

export interface HeadlessSetup {
  model: string | undefined;
  effort: string | undefined;
  /** The values of the host's own `options`. */
  options: Record<string, unknown>;
  /** The most replies that the model may give to one prompt. */
  maxTurns: number | undefined;
  /** Their programs are already confined. */
  mcpServers: Record<string, McpServer>;
  /** The host's own process sees `limits.sharedTmp` as /tmp too, so its tools may be let in there. */
  hasPrivateTmp: boolean;
  bin: string;
  access: ModelAccess;
  /** An empty folder that commands cannot reach. */
  home: string;
  /** What any host needs in order to start and to reach its vendor. */
  env: NodeJS.ProcessEnv;
  limits: CommandLimits;
  /** A folder of plugins, each named after its folder. */
  marketplace: string;
  plugins: string[];
  hasGoals: boolean;
  signal: AbortSignal;
  /** The command line that runs `argv` within `limits`, with their environment alone. */
  confine(limits: CommandLimits, argv: string[]): string[];
  run(argv: string[], env: NodeJS.ProcessEnv, input?: string, signal?: AbortSignal): Promise<ProcessResult>;
}

export interface HeadlessSession {
  /** The turn's final message. Throws if the turn fails. Later turns continue the first. */
  turn(prompt: string): Promise<string | null>;
  record(): SessionRecord;
}

export interface SessionRecord {
  transcripts: { id: string; bytes: string }[];
  /** False if some agent's transcript is missing or damaged. */
  isComplete: boolean;
  /** Of all agents together. Input includes what was read from or written to a cache. */
  usage?: { inputTokens: number; outputTokens: number; costUsd?: number };
  /** The skills whose instructions the host itself gave to the model, as the paths of their folders. */
  dispatchedSkills: string[];
  /** Of all agents, in the order of time. */
  calls: RecordedCall[];
  /** All that tools gave back to the model. */
  toolOutput: string;
  /** `active`, `complete` or another word of the host's. Absent if no goal was set. */
  goalStatus?: string;
}

/** A prompt that starts with this sets a goal, on either host. */
export const GOAL_PREFIX = "/goal ";

/** Where agents that follow the Agent Skills convention find skills, and how a prompt calls one. */
export const agentSkills: SkillConvention = {
  folder: ".agents/skills",
  hidesSkills: true,
  invoke: (before, name, after) => `${before}$${name}${after}`,
};
