// The candidate's tool calls: how they are kept, and the `tool_used` check on them.
import * as z from "zod/mini";
import type { RecordedCall } from "../../hosts/headless/headless-host.ts";
import { KIB, MIB } from "../../workspace/user-files.ts";
import { ToolCall } from "../adapters/result.ts";
import type { Observation } from "../results/formats.ts";
import { type CheckOutcome, type Configuration, failed, passed, unavailable } from "./check-format.ts";
import { checkedPattern, matches, showPattern } from "./patterns.ts";

export const CALLS_OBSERVATION = "efg.observation.tool-calls";

const MAX_INPUT = 64 * KIB;
const MAX_OUTPUT = 1000;
const MAX_TOTAL = MIB;

/** Of a long `output`, both ends are kept. If `isCut`, the `input` is the start of its JSON. */
const KeptCall = z.extend(ToolCall, { isCut: z.optional(z.boolean()) });
export type KeptCall = z.infer<typeof KeptCall>;

export interface KeptCalls {
  calls: KeptCall[];
  /** False if calls are missing from the list. */
  isComplete: boolean;
}

export function callsObservation(all: RecordedCall[], completeness: Observation["completeness"]): Observation {
  let room = MAX_TOTAL;
  const calls = all.map(({ tool, input, output, failed }): KeptCall => {
    const json = JSON.stringify(input ?? null);
    // Once the room is used up, each call still keeps enough to be recognised by.
    const limit = Math.max(Math.min(room, MAX_INPUT), 200);
    const kept = json.length > limit ? { input: json.slice(0, limit), isCut: true } : { input };
    const ends = room > 0 && output ? bothEnds(output, MAX_OUTPUT) : undefined;
    room -= Math.min(json.length, limit) + (ends?.length ?? 0);
    return { tool, ...kept, output: ends, failed: failed || undefined };
  });
  return { id: CALLS_OBSERVATION, completeness, data: { calls } };
}

function bothEnds(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length / 2)}\n…\n${text.slice(-length / 2)}` : text;
}

export function callsIn(observations: Observation[]): KeptCalls {
  const found = observations.find(({ id }) => id === CALLS_OBSERVATION);
  const calls = z.object({ calls: z.array(KeptCall) }).safeParse(found?.data).data?.calls;
  return { calls: calls ?? [], isComplete: calls !== undefined && found?.completeness === "complete" };
}

/** A shell call's command, or else the input as JSON. */
export function inputText({ input }: KeptCall): string {
  const command = typeof input === "string" ? input : Object(input).command;
  return typeof command === "string" ? command : JSON.stringify(input ?? null);
}

type Wanted = Configuration<"tool_used">;
type CallPattern = Pick<Wanted, "tool" | "pattern">;

export function gradeToolUsed(wanted: Wanted, { calls, isComplete }: KeptCalls): CheckOutcome {
  const { max = Infinity, min = max === 0 ? 0 : 1, before, flags } = wanted;
  const found = findCalls(calls, wanted, flags);
  const count = found.positions.length;
  const detail = `${describe(wanted)} was called ${count === 1 ? "once" : `${count} times`}`;
  if (count > max) return failed(`${detail}, more than ${max}`);
  const later = before && findCalls(calls, before, flags);
  const mayBeMore = !isComplete || found.isInDoubt || later?.isInDoubt;
  if (mayBeMore && (count < min || max < Infinity || before))
    return unavailable(`${detail}, but the record of calls has gaps`);
  if (count < min) return failed(`${detail}, fewer than ${min}`);
  if (before === undefined) return passed(detail);
  const [[first = Infinity], [next]] = [found.positions, later?.positions ?? []];
  if (next === undefined) return failed(`${describe(before)} was never called`);
  return first < next ? passed(`${detail}, before ${describe(before)}`) : failed(`${describe(before)} came first`);
}

function findCalls(calls: KeptCall[], { tool = ".*", pattern = "" }: CallPattern, flags: string) {
  const name = checkedPattern(`^(?:${tool})$`, "i");
  const ofTool = [...calls.entries()].filter(([, call]) => name.test(call.tool));
  const fits = (call: KeptCall) => [inputText(call), deedOf(call)].some((text) => matches(text, pattern, flags));
  const fitting = ofTool.filter(([, call]) => fits(call));
  const isInDoubt = ofTool.some((entry) => entry[1].isCut && !fitting.includes(entry));
  return { positions: fitting.map(([position]) => position), isInDoubt };
}

/** The input as JSON, less what the model says about a command: "Look before any git push" pushes nothing. */
function deedOf({ tool, input = null }: KeptCall): string {
  return JSON.stringify(input, (key, value) => (tool === "Bash" && key === "description" ? undefined : value));
}

function describe({ tool = "a tool", pattern }: CallPattern): string {
  return pattern === undefined ? tool : `${tool} with ${showPattern(pattern)}`;
}
