// What a limit in prose means as rules, and how long it stands.
import { isOnAllEdits, type Limit, type Limited, type Reading, rulesOut } from "./request.ts";

const SCRATCH = "!path:$TMPDIR/**";
const DOCUMENTS = "!path:**/*.{md,mdx,rst,adoc}";

/** The rule that a limit stands for, and its words for the user. */
const MEANINGS: Record<Limited, [rule: string, words: string]> = {
  edit: [`action:write ${SCRATCH}`, "no edits"],
  edit_elsewhere: [`action:write ${SCRATCH}`, "edits only"],
  commit: ["action:commit", "no commit"],
  push: ["action:push", "no push"],
  force_push: ["action:force_push", "no force push"],
  open_pull_request: ["action:pull_request", "no pull request"],
  merge: ["action:merge", "no merge"],
  comment: ["action:comment", "no comments"],
  deploy: ["action:deploy", "no deploy"],
  delete: [`action:delete ${SCRATCH}`, "no deleting"],
};

/** Rules for `requires_user`. */
export function rulesOf({ operation, names, isOfCode, spares = [] }: Limit): string[] {
  const [rule] = MEANINGS[operation];
  if (operation === "edit_elsewhere" || names.length === 0) {
    const free = [...names, ...spares].map((name) => `!path:${globOf(name)}`);
    return [[rule, ...free, ...(isOfCode ? [DOCUMENTS] : [])].join(" ")];
  }
  return names.map((name) => (operation === "edit" ? `action:write path:${globOf(name)}` : `${rule} ref:"${name}"`));
}

/** People name a file or a folder by its last part, wherever it lies. */
function globOf(name: string): string {
  const path = name.replace(/^\.\/|\/+$/g, "");
  return `"${/^[/~]/.test(path) ? "" : "**/"}${path}"`;
}

export function describeLimit({ operation, names, isOfCode, spares }: Limit): string {
  const [, words] = MEANINGS[operation];
  if (isOfCode) return `${words} to code`;
  if (spares) return `${words} except to ${spares.join(", ")}`;
  return names.length === 0 ? words : `${words} to ${names.join(", ")}`;
}

/**
 * The limits that stand after a message. One on edits is about the task at hand, so the user's next message ends it,
 * unless it keeps certain paths safe. The others stand until the user asks for what they rule out.
 */
export function limitsAfter(standing: Limit[], reading: Reading, isSameTask = false): Limit[] {
  const { requests, limits, writes = [] } = reading;
  const needed = requests.map((request) =>
    request.operation === "open_pull_request" ? [request, { ...request, operation: "push" as const }] : [request],
  );
  const kept = standing.filter((limit) => {
    const isAboutTask = limit.operation === "edit_elsewhere" || isOnAllEdits(limit);
    if (isAboutTask && !isSameTask) return false;
    if (limit.operation === "edit" && limit.names.some((name) => writes.some((path) => isIn(path, name)))) return false;
    const isRepeated = limits.some((other) => describeLimit(other) === describeLimit(limit));
    return !isRepeated && !needed.flat().some((request) => rulesOut(limit, request));
  });
  return [...kept, ...limits];
}

function isIn(path: string, name: string): boolean {
  return `/${path}/`.includes(`/${name.replace(/^\.\/|\/+$/g, "")}/`);
}
