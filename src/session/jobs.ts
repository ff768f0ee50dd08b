// Remembers the jobs that the session has started, so that ending one in a later call is no `kill`.
import type { Step } from "../effects/effect.ts";
import { followJobs, type Jobs } from "../effects/jobs.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import type { SessionState } from "./state.ts";
import type { World } from "./world.ts";

function follow(state: SessionState, call: ToolCall, world: World): { steps: Step[]; jobs: Jobs } {
  const jobs = { names: [], ...state.jobs };
  const isBackground = call.kind === "shell" && call.isBackground;
  return { steps: followJobs(world.stepsOf(call), jobs, { keyOf: world.session.hash, isBackground }), jobs };
}

export function stepsInSession(state: SessionState, call: ToolCall, world: World): Step[] {
  return state.jobs ? follow(state, call, world).steps : world.stepsOf(call);
}

/** For a call that has run, or that nothing keeps from running. */
export function noteJobs(state: SessionState, call: ToolCall, world: World): void {
  const { jobs } = follow(state, call, world);
  if (jobs.names.length > 0) state.jobs = jobs;
}
