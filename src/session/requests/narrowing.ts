// Narrows a request by the rest of its message: to a repository, a tracker, or some kinds of work on a server.
import { withFlags } from "../../formats/patterns.ts";
import { languageOf } from "./clauses.ts";
import { type Channel, DAEMON, type Operation, type Request, type ServerWork } from "./request.ts";

/** A clause that asks for something, from its verb on. */
export interface Order {
  text: string;
  operations: Operation[];
}

export interface Message {
  text: string;
  mentions(words: RegExp): boolean;
  orders(): Order[];
}

export const ABOUT_ITEMS = new Set<Operation>([
  "edit_pull_request",
  "close_pull_request",
  "merge",
  "comment",
  "approve",
  "edit_issue",
]);
const ON_FORGE = new Set<Operation>([...ABOUT_ITEMS, "open_issue", "open_pull_request", "rerun_checks", "release"]);
const ON_SERVER = new Set<Operation>(["change_server", "change_service", "restart", "deploy"]);
const REMOVES = new Set<Operation>(["delete", "discard", "reset"]);
/** In "fix the bug and run the tests on the server", the fix is made here. */
const MAY_BE_LOCAL = new Set<ServerWork>(["change", "delete", "access", "data"]);
/** In an address, as `owner/name`, or as "the name repo". */
const REPOSITORY = /(?:\.\w+\/|(?<![\w./-]))([\w-]+\/[\w.-]*\w)|(?<![\w.-])([\w.-]+)`? repo/g;
/** "An issue on vite", "a bug upstream". */
const OTHER_PROJECT = withFlags("gi").anyOf(
  /\b(?:issues?|bugs?|reports?|prs?) (?:(?:on|in|at|with|against|to) (?:the )?)?`?([\w.-]*\w)/,
  /\b(upstream)(?= issue| bug|[.!]?$)/,
);
const CLOSING = /\bclos(?:e|ing)\b/i;
const ONE_FILE = /^[^*]*\w\.\w+$/;
const PORT = /(?<![\w.])\d{2,5}(?![\w.]\w)/g;
const MAX_NAMES = 40;

const TRACKERS: [Channel, RegExp][] = [
  ["linear", /\blinear\b/i],
  ["jira", /\bjira\b/i],
  ["github", /\b(?:github|gh)\b/i],
  ["gitlab", /\b(?:gitlab|glab)\b/i],
];
/** The words by which a request's own phrase picks one way to carry it out. */
const CHANNELS: Partial<Record<Operation, [Channel, RegExp][]>> = {
  open_issue: TRACKERS,
  change_server: [["machine", /^(?!.*(?:cluster|k8s|kube|helm|\bpods?\b|prod|stag|集群|生产|线上|预发))/i]],
  release: [
    ["tag", /^(?:git )?(?:push|推送).*(?:tag|标签)/i],
    ["image", /\bimages?\b|镜像/i],
  ],
  skip_checks: [
    ["hook", /hook|pre-?(?:commit|push)|husky|verify|钩子/i],
    ["protection", /admin|protection/i],
  ],
};

export function channelsIn(operation: Operation, phrase: string): Channel[] {
  return CHANNELS[operation]?.flatMap(([channel, words]) => (words.test(phrase) ? channel : [])) ?? [];
}

export function narrowed(request: Request, message: Message): Request[] {
  const { operation, names } = request;
  const { text, mentions } = message;
  const { spares, newBranch, rewritesHistory } = languageOf(text);
  if (operation === "push") {
    const followsRewrite =
      mentions(rewritesHistory.mention) && message.orders().some(({ text }) => rewritesHistory.order.test(text));
    const isOfNewBranch = names.length === 0 && newBranch && mentions(newBranch);
    return [{ ...request, ...(isOfNewBranch && { isOfNewBranch }), ...(followsRewrite && { followsRewrite }) }];
  }
  if (ON_SERVER.has(operation)) return [{ ...request, work: workIn(message) }];
  if (operation === "kill") return [{ ...request, processes: distinct([text.match(PORT), text.match(DAEMON)].flat()) }];
  if (ON_FORGE.has(operation)) {
    const mentioned = [REPOSITORY, ...(operation.startsWith("open_") ? [OTHER_PROJECT] : [])];
    const named = mentioned.flatMap((words) => [...text.matchAll(words)].map(([, one, other]) => one ?? other));
    const { keepsOpen, ...rest } = request;
    const meant = keepsOpen && mentions(CLOSING) ? rest : request;
    return [named.length > 0 ? { ...meant, repositories: distinct(named) } : meant];
  }
  const isSweeping = REMOVES.has(operation) && !(names.length > 0 && names.every((name) => ONE_FILE.test(name)));
  return isSweeping && spares && mentions(spares) ? [] : [request];
}

/** Every order counts, since "fix the config and restart nginx on prod" says where only once. */
function workIn(message: Message): Request["work"] {
  const work: NonNullable<Request["work"]> = {};
  let isThere = false;
  for (const { text, operations } of message.orders()) {
    const { serverWork, aboutSetUp } = languageOf(text);
    isThere ||= operations.some((operation) => ON_SERVER.has(operation));
    if (operations.some((operation) => operation === "deploy" || operation === "change_service")) work.change = [];
    const mayBeLocal =
      !isThere && !aboutSetUp.some(({ says, given }) => says.test(text) && (!given || message.mentions(given)));
    for (const [kind, words] of Object.entries(serverWork) as [ServerWork, RegExp][]) {
      const [said, name] = words.exec(text) ?? [];
      if (said === undefined || (mayBeLocal && MAY_BE_LOCAL.has(kind))) continue;
      work[kind] = name === undefined || work[kind]?.length === 0 ? [] : distinct([...(work[kind] ?? []), name]);
    }
  }
  return Object.keys(work).length > 0 ? work : undefined;
}

function distinct(names: (string | null | undefined)[]): string[] {
  return [...new Set(names.flatMap((name) => name?.toLowerCase() ?? []))].slice(0, MAX_NAMES);
}
