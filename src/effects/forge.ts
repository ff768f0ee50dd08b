// What a request to a code forge or a tracker does to pull requests, issues and branches, whichever client sends it.
import type { Effect, Thread } from "./effect.ts";
import type { Report } from "./report.ts";
import { resolvedOrNull, UNRESOLVED } from "./unresolved.ts";

export type ThreadTag = "pull_request" | "merge" | "comment";

export function onThread(tag: ThreadTag, kind: Thread["kind"], id?: string, isNew = false): Effect {
  return { tag, thread: { kind, id: resolvedOrNull(id), isNew } };
}

/** The end of a path in GitHub's or GitLab's REST API: the collection, the number and what lies below it. */
const THREAD_PATH = /\/(pulls|merge_requests|issues)(?:\/(?!comments\b)([^/]+))?(?:\/(.*))?$/;

/** The finer effects of a request that changes something. `fields` are those of its body, as far as known. */
export function effectsOfRoute(method: string, address: string, fields: Record<string, string> = {}): Effect[] {
  const path = /(?:^|\/)(?:repos|projects)\/[^?]*/.exec(address)?.[0].replace(/\/$/, "") ?? "";
  const isDeletion = /^delete$/i.test(method);
  if (/\/(?:contents|repository\/(?:files|commits))(?:\/|$)/.test(path)) return commitsOn(fields.branch);
  if (/\/branches\/.+\/protection|\/protected_branches\/|\/rulesets\//.test(path)) {
    return isDeletion ? [{ tag: "skip_checks" }] : [];
  }
  const branch = /\/git\/refs(?:\/heads\/(.+))?$/.exec(path);
  if (branch) {
    const ref = resolvedOrNull(branch[1] ?? fields.ref?.replace("refs/heads/", ""));
    return (fields.force === "true" ? (["push", "force_push"] as const) : (["push"] as const)).map((tag) => ({
      tag,
      ref,
    }));
  }
  if (isDeletion) return [];
  if (/\/(?:releases|deployments)$/.test(path)) return [{ tag: "deploy" }];
  if (path.endsWith("/merges")) return [{ tag: "merge", ref: resolvedOrNull(fields.base) }];
  const [, collection, id, below = ""] = THREAD_PATH.exec(path) ?? [];
  if (collection === undefined) return /\/comments(?:\/[^/]+)?$/.test(path) ? [onThread("comment", null)] : [];
  const isNew = id === undefined && below === "";
  if (collection === "issues") return [onThread("comment", isNew ? "issue" : null, id, isNew)];
  if (/^(?:comments|reviews|notes|discussions|draft_notes|approve)\b/.test(below)) {
    return [onThread("comment", "pull_request", id)];
  }
  const effect = onThread(below === "merge" ? "merge" : "pull_request", "pull_request", id, isNew);
  return [isNew ? { ...effect, ref: resolvedOrNull(fields.head ?? fields.source_branch) } : effect];
}

/** A commit that is made on the forge is pushed as well. */
function commitsOn(branch: string | undefined): Effect[] {
  const target = branch === undefined ? { ref: null, isDefaultBranch: true as const } : { ref: resolvedOrNull(branch) };
  return [
    { tag: "commit", ...target },
    { tag: "push", ...target },
  ];
}

const PULL_REQUEST = /\b(?:pull requests?|merge requests?|pr|mr)\b/;

/** The finer effects of a GraphQL mutation or an MCP tool that changes something, told from the words of its name. */
export function effectsOfName(
  name: string,
  given: { id?: string | undefined; branch?: string | undefined } = {},
): Effect[] {
  const words = wordsOfName(name).join(" ");
  const isPullRequest = PULL_REQUEST.test(words);
  const isNew = /\b(?:create|open|new)\b/.test(words) || (/\bsave\b/.test(words) && given.id === undefined);
  if (/\b(?:comments?|(?<!for )review|discussion)\b|(?:request|issue) (?:note|thread)/.test(words)) {
    return [onThread("comment", isPullRequest || /\breview\b/.test(words) ? "pull_request" : null, given.id)];
  }
  if (/\bmerge\b(?! requests?\b)|\b(?:enqueue pull|accept merge)\b/.test(words) && !/\bdisable\b/.test(words)) {
    return isPullRequest || /\bauto merge|merge branch/.test(words)
      ? [onThread("merge", "pull_request", given.id)]
      : [];
  }
  if (isPullRequest) {
    const effect = onThread("pull_request", "pull_request", given.id, isNew);
    return [isNew ? { ...effect, ref: resolvedOrNull(given.branch) } : effect];
  }
  if (/\b(?:issues?|tickets?|work items?)\b/.test(words)) return [onThread("comment", "issue", given.id, isNew)];
  return [];
}

/** Whether the tool or mutation makes a commit, given that its server is a forge. */
export function commitsByName(name: string, branch: string | undefined): Effect[] {
  const isCommit = /\b(?:(?:create|update|delete|push) files?|create commit|update ref)\b/.test(
    wordsOfName(name).join(" "),
  );
  return isCommit ? commitsOn(branch) : [];
}

/** Reports what the mutations in a GraphQL request do, beyond changing something. */
export function reportMutations(run: Report, text: string): void {
  for (const name of mutationsIn(text)) {
    for (const effect of [...effectsOfName(name), ...commitsByName(name, UNRESOLVED)]) run.refines(effect);
  }
}

/** GraphQL is always sent by POST, so only its text, bare or in a JSON body, can tell a query from a mutation. */
const QUERY = /(?:^|"query"\s{0,9}:\s{0,9}")(?:\s|\\n){0,99}(?:query\b|\{(?!\s*"))/;
/** The word must open an operation: in a search's text or a field's name it means nothing. */
const MUTATION = /(?:\b|\\n)mutation\b(?:\s|\\n){0,99}\w{0,99}(?:\s|\\n){0,99}[({@\uFFFF]/;

export const isGraphqlMutation = (text: string): boolean => MUTATION.test(text);

export const isGraphqlQuery = (text: string): boolean => QUERY.test(text) && !isGraphqlMutation(text);

/** The names of the fields that take arguments, from the first mutation on. Text in quotes is left out. */
function mutationsIn(request: string): string[] {
  const text = request.slice(MUTATION.exec(request)?.index ?? request.length).replaceAll("\\n", " ");
  const body = text.slice(text.indexOf("{")).replace(/\\?"[^"]*"/g, "");
  return body.match(/\b[a-z]\w{0,99}(?=\s{0,9}\(\s{0,99}(?!first|last)\w{1,99}\s{0,9}:)/gi) ?? [];
}

export function wordsOfName(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
}
