// What it takes to run a host with nobody watching, in a throwaway home, and to learn what happened.
import type { HostCli } from "../install/host-cli.ts";
import type { Dialect } from "../scripted-model/dialect.ts";

export interface HeadlessHost {
  dialect: Dialect;
  skills: SkillConvention;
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
}

interface HostOutput {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export interface HeadlessSetup {
  model: string | undefined;
  effort: string | undefined;
  /** Claude Code only. */
  trustsProjectSettings: boolean;
  /** Codex only. */
  usesAppServer: boolean;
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
  run(argv: string[], env: NodeJS.ProcessEnv, input?: string): Promise<HostOutput>;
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
  /** All that tools gave back to the model. */
  toolOutput: string;
  /** `active`, `complete` or another word of the host's. Absent if no goal was set. */
  goalStatus?: string;
}

/** A prompt that starts with this sets a goal, on either host. */
export const GOAL_PREFIX = "/goal ";
