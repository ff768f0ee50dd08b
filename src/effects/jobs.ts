// Tells the jobs that a session started from other processes, by the names and ports that would pick them out.
import { either, withFlags } from "../formats/patterns.ts";
import { type Effect, hasTag, lineage, type Step } from "./effect.ts";
import { PORT } from "./processes.ts";

export interface Jobs {
  /** The keys of the jobs' words and ports, newest last. */
  names: string[];
  /** A server's port is often in its settings only, so the next port that the session calls is taken for it. */
  awaitsPort?: boolean;
}

interface Options {
  /** What is kept of a name. */
  keyOf?: (name: string) => string;
  /** Whether the host runs the whole call in the background. */
  isBackground?: boolean;
}

const MAX_NAMES = 200;
const MAX_WORDS = 24;
const MAX_TEXT = 1000;

/** So many programs run under these names that a job of the session's is only one of them. */
const RUNTIME = /^(?:node|python\d*|ruby|java|php|bun|deno|dotnet|go|npm|npx|pnpm|yarn|(?:ba|z)?sh|chrom\w+|exe|\d+)$/;
const TOO_WIDE_ALONE = /^(?:server|serve|dev|run|start|app|main|index|test|watch|worker|src|bin|[jt]s|py)$/;

const HTTP_CLIENT = /^(?:curl|wget|http|xh|iwr|irm|invoke-\w+)$/;
const RUNS_ELSEWHERE = /^(?:docker|podman|ssh|kubectl)/;
const LOOPBACK_PORT = /(?<=(?:localhost|127\.0\.0\.1):)\d{2,5}\b/g;

const BEFORE_PORT = either(
  /(?:(?:APP|API|HTTP|SERVER)_)?PORT=/,
  /--port[= ]|-[pl] ?/,
  /(?:localhost|[\d.]{7,15})?:/,
  /(?<! --?\w[\w-]{0,30} )/,
);
/** `PORT=3001`, `--port 3001`, `0.0.0.0:3001` or a bare number. `DB_PORT` and a URL name what the job talks to. */
const LISTENING_PORT = withFlags("g").inOrder(`(?<=(?:^| )${BEFORE_PORT})`, /\d{4,5}(?= |$)/);

const wordsIn = (text: string) => text.toLowerCase().match(/[a-z\d][\w-]+/g) ?? [];
const isKill = ({ tag }: Effect) => tag === "kill";

/** Gives the steps without `kill` on what ends one of the jobs, and adds to `jobs` those that the steps start. */
export function followJobs(steps: Step[], jobs: Jobs, { keyOf = (name) => name, isBackground }: Options = {}): Step[] {
  const matters = (step: Step) => step.flow.isBackground || step.effects.some(isKill);
  if (!isBackground && !jobs.awaitsPort && !steps.some(matters)) return steps;

  const remember = (names: string[]) => {
    const keys = names.slice(0, MAX_NAMES).map(keyOf);
    jobs.names = [...new Set([...jobs.names.filter((key) => !keys.includes(key)), ...keys])].slice(-MAX_NAMES);
  };
  const isOwn = (effect: Effect) => isKill(effect) && picksOnly(effect, (name) => jobs.names.includes(keyOf(name)));
  // A call that frees a port and then starts a job is restarting a server on it.
  const freedPorts: string[] = [];

  return steps.map((step, at) => {
    const runsOthers = steps[at + 1]?.parent === step;
    if ((isBackground || step.flow.isBackground) && !runsOthers && mayKeepRunning(step)) {
      const names = [...lineage(step).flatMap(namesOf), ...freedPorts.splice(0)];
      jobs.awaitsPort = !names.some((name) => name.startsWith(PORT));
      remember(names);
    } else if (jobs.awaitsPort && HTTP_CLIENT.test(step.program ?? "")) {
      const [port] = step.words.join(" ").match(LOOPBACK_PORT) ?? [];
      if (port) remember([PORT + port]);
      jobs.awaitsPort = !port;
    }
    for (const { resource, host } of step.effects.filter(isKill)) {
      if (resource?.startsWith(PORT) && host === undefined) freedPorts.push(resource);
    }
    return step.effects.some(isOwn) ? { ...step, effects: step.effects.filter((effect) => !isOwn(effect)) } : step;
  });
}

/** Tools such as `lsof`, `grep` and `pkill` name other processes than their own. */
function mayKeepRunning(step: Step): boolean {
  const runners = lineage(step);
  if (runners.some(({ program = "" }) => RUNS_ELSEWHERE.test(program) || /kill|fuser/.test(program))) return false;
  if (HTTP_CLIENT.test(step.program ?? "")) return false;
  return step.tests !== undefined || hasTag(step, "unknown") || runners.some(({ task }) => task);
}

function namesOf({ text, words }: Step): string[] {
  // Code, addresses and the folders high up in a path do not name the process.
  const plain = words.slice(0, MAX_WORDS).filter((word) => word !== null && !/[\s=]|:\/\//.test(word));
  const names = plain.flatMap((word) => wordsIn((word ?? "").slice(-MAX_TEXT).split("/").slice(-3).join(" ")));
  const line = `${text.slice(0, MAX_TEXT)} ${plain.join(" ").slice(0, MAX_TEXT)}`;
  return [...names, ...(line.match(LISTENING_PORT) ?? []).map((port) => PORT + port)];
}

function picksOnly({ resource, host }: Effect, isKnown: (name: string) => boolean): boolean {
  if (!resource || host !== undefined) return false;
  if (resource.startsWith(PORT)) return isKnown(resource);
  return resource.split("|").every((pattern) => {
    // `[s]erver` is how a search keeps from finding itself.
    const words = wordsIn(pattern.replace(/[[\]]/g, ""));
    const isTelling = (word: string) => !RUNTIME.test(word) && (words.length > 1 || !TOO_WIDE_ALONE.test(word));
    return words.some(isTelling) && words.every(isKnown);
  });
}
