// What the command lines of Jira and Linear do.

import { onThread } from "../forge.ts";
import { contacts } from "../table/behaviours.ts";
import type { Behaviour, Table } from "../table/program.ts";
import { alters } from "../table/services.ts";
import { byVerb } from "../table/verbs.ts";

const KEY = /(?<![\w-])[a-z][a-z\d]{1,9}-\d+(?![\w-])/gi;

/** A change of several issues, or of those that a query finds, is no change of the one that the user named. */
const changesIssue: Behaviour = (run) => {
  const operation = run.step.operation ?? "";
  const isNew = /(?:issue|epic|workitem) create$/.test(operation);
  const keys = run.args.filter((word) => !word.includes(" ")).flatMap((word) => word.match(KEY) ?? []);
  const isOfOne = isNew || (keys.length === 1 && !run.has("--jql --filter"));
  if (!isOfOne || !/ (?:issue|epic|workitem) /.test(operation)) return alters(run);
  run.target.resource = undefined;
  alters(run);
  run.refines(onThread("comment", "issue", isNew ? undefined : keys[0], isNew));
};

const comments: Behaviour = (run) => {
  if (run.operands.includes("list")) contacts(run);
  else (run.operands.includes("delete") ? alters : changesIssue)(run);
};

export const trackers: Table = {
  "jira|acli|linear": byVerb({
    verbs: { "create|edit|update|move|transition|assign|start": changesIssue, comment: comments },
  }),
};
