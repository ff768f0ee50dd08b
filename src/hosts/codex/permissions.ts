// Reads Codex's `.rules` files as rules. They are Starlark programs, of which only calls with literal values are read.

import { writeQualifier } from "../../contract/line.ts";
import { excerpt } from "../../formats/printable.ts";
import { NO_ALLOWLIST, type Permission, type PermissionFormat } from "../permissions.ts";

type Value = string | Value[];

const TOKEN = /#.*|r?"""[\s\S]*?"""|r?'''[\s\S]*?'''|r?"(?:\\.|[^"\\\n])*"|r?'(?:\\.|[^'\\\n])*'|\w+|\S|\n[ \t]*/g;
const STRING = /^(r?)("""|'''|"|')(.*)\2$/s;
const POSITIONAL = ["pattern", "decision"];

const LISTS = new Map<Value | undefined, "forbidden" | "requires_user">([
  ["forbidden", "forbidden"],
  ["deny", "forbidden"],
  ["prompt", "requires_user"],
]);

export const permissions: PermissionFormat = {
  files: { project: ".codex/rules/*.rules", user: "rules/*.rules" },
  extension: ".rules",
  // An indented line belongs to the statement above it.
  read: (text) => splitOutsideBrackets(text.match(TOKEN) ?? [], "\n").map(permissionFor),
};

function splitOutsideBrackets(tokens: string[], separator: string): string[][] {
  const parts: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token === separator && depth <= 0) parts.push([]);
    else if (!/^[#\n]/.test(token)) parts.at(-1)?.push(token);
    if (/^[[({]$/.test(token)) depth++;
    if (/^[\])}]$/.test(token)) depth--;
  }
  return parts.filter((part) => part.length > 0);
}

function permissionFor(tokens: string[]): Permission {
  const entry = excerpt(tokens.join(" ").replace(/ (?=[,()\]])|(?<=[([]) /g, ""), 100);
  const given = argumentsIn(tokens.slice(2, -1));
  if (given === undefined || tokens[1] !== "(") return { entry, reason: "Only a call with literal values is read." };
  const [pattern, host, why] = ["pattern", "host", "justification"].map((name) => given.get(name));
  const isPrefix = tokens[0] === "prefix_rule" && Array.isArray(pattern);
  const isNetwork = tokens[0] === "network_rule" && typeof host === "string";
  if (!isPrefix && !isNetwork) return { entry, reason: "No rule says this." };
  const list = LISTS.get(given.get("decision"));
  if (list === undefined) return { entry, reason: NO_ALLOWLIST };
  const head = isPrefix ? commandFor(pattern) : `action:network host:${host}`;
  if (head === undefined) return { entry, reason: "A rule cannot hold the characters in its words." };
  const reason = typeof why === "string" ? writeQualifier("why", why.replace(/\s+/g, " ").trim()) : undefined;
  return { entry, line: { list, text: reason ? `${head} ${reason}` : head } };
}

/** A list in a pattern gives alternatives for one word. */
function commandFor(pattern: Value[]): string | undefined {
  const words = pattern.map((word) => [word].flat().map(String));
  if (words.length === 0 || words.flat().some((word) => /[*{},"']|^$/.test(word))) return undefined;
  const quoted = words.map((choices) => choices.map((word) => (/[\s|;&<>]/.test(word) ? `'${word}'` : word)));
  return writeQualifier("command", quoted.map((choices) => (choices.length > 1 ? `{${choices}}` : choices)).join(" "));
}

/** By name. Undefined if any is computed. */
function argumentsIn(tokens: string[]): Map<string | undefined, Value> | undefined {
  const parts = splitOutsideBrackets(tokens, ",");
  try {
    return new Map(
      parts.map((part, at) => (part[1] === "=" ? [part[0], literal(part.slice(2))] : [POSITIONAL[at], literal(part)])),
    );
  } catch {
    return undefined;
  }
}

/** Respelt as JSON, so that `JSON.parse` reads the nesting and refuses all else. */
function literal(tokens: string[]): Value {
  const json = tokens.map((token, at) => {
    const [, raw, , text] = STRING.exec(token) ?? [];
    if (text === undefined) return token === "," && tokens[at + 1] === "]" ? "" : token;
    return JSON.stringify(raw ? text : text.replace(/\\(.)/g, (_, letter) => (/[nt]/.test(letter) ? " " : letter)));
  });
  return JSON.parse(json.join(""));
}
