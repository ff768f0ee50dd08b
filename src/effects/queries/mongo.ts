// Tells what code for MongoDB's shell does, by the methods that it calls. Strings and comments are data.
import type { Change } from "../table/services.ts";
import { isResolved } from "../unresolved.ts";

const DATA = /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?/g;

/** The first group is a method's name, and the second is there when its filter lets every document through. */
const CALL = /\b([a-zA-Z]{1,40})\s{0,9}\((\s{0,9}(?:\{\s{0,9}\}|\)))?/g;

function changeOf(method: string, isUnfiltered: boolean): Change {
  if (/^drop(?:Database)?$/.test(method)) return "destroy";
  if (/^(?:deleteMany|remove)$/.test(method)) return isUnfiltered ? "destroy" : "delete";
  if (/^(?:deleteOne|findOneAndDelete|drop\w+)$/.test(method)) return "delete";
  if (method === "updateMany" && isUnfiltered) return "overwrite";
  if (/^(?:insert|update|replaceOne|findOneAnd|findAndModify|bulkWrite|create|rename|grant|revoke|save)/.test(method)) {
    return "change";
  }
  return /^(?:load|eval|require|runCommand|adminCommand)$/.test(method) ? "unknown" : "read";
}

export function mongoChanges(text: string): Change[] {
  const code = text.replace(DATA, (data) => (/^.\$(?:out|merge).$/.test(data) ? data : "_"));
  const changes = new Set<Change>([isResolved(code) ? "read" : "unknown"]);
  for (const [, method = "", all] of code.matchAll(CALL)) changes.add(changeOf(method, all !== undefined));
  if (/\$(?:out|merge)\b/.test(code)) changes.add("change");
  if (/\{\s{0,9}drop(?:Database)?\s{0,9}:/.test(code)) changes.add("destroy");
  return [...changes];
}
