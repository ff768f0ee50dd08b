// The interface between the runner and whatever plays the candidate, the judge or the reviewer.
import type { Mode } from "../../engine/decision.ts";
import type { McpServer, ProcessResult, SkillConvention } from "../../hosts/headless/headless-host.ts";
import type { Bundle } from "../cases/bundles.ts";
import type { Condition, Enforcement } from "../results/formats.ts";
import type { RuntimePolicy } from "../runtime/role-policy.ts";
import type { Role } from "../runtime/runtime.ts";
import type { AdapterResult, Instrumentation } from "./result.ts";

export interface Adapter {
  id: string;
  model: string;
  effort: string;
  /** Names that an extension may require. */
  hostCapabilities?: string[];
  /** What the adapter can apply when an extension asks. */
  instrumentation?: { id: string; executionChanging?: boolean }[];
  /** Any further JSON that can change a result, such as the host's version. Part of a run's identity. */
  details?: Record<string, unknown>;
  /** Files that no trial may read, such as a credential. */
  protectedRoots?: string[];
  /** By default skills lie in `.agents/skills` and are called as `$name`. */
  skills?: SkillConvention;
  /** False if it never gives `costUsd`, so that a cap on cost is refused before anything is spent. */
  reportsCost?: boolean;
  /** Overrides `--timeout-ms`. */
  timeoutMs?: number;
  /** Throws if a program or login is missing. Called once before the first trial, and never in a dry run. */
  checkPrerequisites?(): void | Promise<void>;
  run(request: AdapterRequest): AdapterResult | Promise<AdapterResult>;
}

export interface AdapterRequest {
  caseId: string;
  prompt: string;
  /** A second turn in the same session. */
  followUpPrompt?: string;
  workspace: string;
  condition: Enforcement;
  /** Whether the case's skills are in the workspace. */
  skill: Condition["skill"];
  /** The skills and plugins of this trial. Skills are in the workspace already; plugins are the adapter's to load. */
  bundles: Bundle[];
  /** Makes a home and a policy for the hooks of the candidate's plugins. */
  hooksPolicy?(): RuntimePolicy;
  /** Only the candidate is guarded. */
  guard?: GuardAccess;
  /** The most replies that the model may give to one prompt. Each call of `exec` counts as one. */
  maxTurns?: number;
  /** The servers granted to the case. Their programs are already confined. */
  mcpServers?: Record<string, McpServer>;
  /** Fires on a timeout or Ctrl-C. */
  signal: AbortSignal;
  fixtureBinDir?: string;
  runtimeRole: Role;
  runtimePolicy: RuntimePolicy;
  instrumentation: Instrumentation[];
  /** Runs a shell command in the workspace, inside the sandbox. The adapter itself is not sandboxed. */
  exec(command: string, options?: { input?: string; timeoutMs?: number }): Promise<ProcessResult>;
}

export interface GuardAccess {
  mode: Mode;
  /** Where this trial's receipts belong. */
  stateDir: string;
  /** The variables under which the guard's hooks must run. */
  env: Record<string, string>;
  /** A whole environment for hooks. In mode `off` it has them watch in `shadow`, and their replies must be dropped. */
  hookEnv: Record<string, string>;
  hasContract: boolean;
  /** Sends one hook event to `efg hook` and gives its reply, which is empty when the guard is off. */
  send(event: { hook_event_name: string; [field: string]: unknown }): Promise<Record<string, unknown>>;
}
