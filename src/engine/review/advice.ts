// Lines of a valid contract that do not do what their writer most likely meant.

import { type Contract, type Line, termsOf } from "../../contract/contract.ts";
import type { PathGlob } from "../../contract/glob.ts";
import { DEFAULT_BRANCH, QUALIFIERS } from "../../contract/grammar.ts";
import { writeQualifier } from "../../contract/line.ts";
import { type Filter, type FilterKind, parseRule, parseScopeEntry, type Rule } from "../../contract/rule.ts";
import type { Tag } from "../../effects/effect.ts";
import { findProgram } from "../../effects/programs/catalogue.ts";
import { entryNamed } from "../../effects/table/program.ts";
import { closest } from "../../formats/suggestion.ts";

const ON_FILES: Tag[] = ["read", "write", "delete", "destructive", "install_local", "secret"];
const ON_SERVERS: Tag[] = [
  ...(["network", "publish", "external_side_effect", "delete", "destructive"] as const),
  ...(["push", "force_push", "pull_request", "merge", "comment"] as const),
];

/** The effects that can have each kind of target, and what to write for any other. */
export const TARGETS: Partial<Record<FilterKind, { tags: Tag[]; instead: string }>> = {
  path: { tags: ON_FILES, instead: "For the folder that it runs in, write in:" },
  file: { tags: ON_FILES.filter((tag) => tag !== "install_local"), instead: "Write action:write file:" },
  host: { tags: [...ON_SERVERS, "deploy", "unknown"], instead: "Write action:network host:" },
  ref: { tags: [...ON_SERVERS, "commit"], instead: "For the branch that is checked out, write branch:" },
  package: { tags: ["add_dependency", "install_global"], instead: "Write action:add_dependency package:" },
};

/** `Bash(git push:*)`, as in Claude Code's own permissions. */
const HOST_PERMISSION = /^\w+\(.*\)$/;
const REGULAR_EXPRESSION = /^\^|\$$|\(.*\|.*\)/;
/** The catalogue reads git by code, and lists no subcommands for it. */
const GIT_SUBCOMMAND = /^(?:add|branch|checkout|clean|commit|merge|pull|push|rebase|reset|restore|stash|switch|tag)$/;
const BARE_PATH = /^(?!\w+:)\S*[/*]\S*$/;
/** The folders that people mean from the workspace's root when they write `/src`, as in .gitignore. */
const PROJECT_FOLDER = /^\/(?:src|tests?|docs?|dist|build|packages|apps|db|public|scripts)(?:\/|$)/;
/** Hosts have tools of these names, though they are programs too. */
const TOOL_AND_PROGRAM = /^(?:bash|powershell|grep|rg|read|ls|task|exec|apply_patch|wait|sleep)$/;

export function adviceOn({ list, text }: Line, contract: Contract): string | undefined {
  if (list === "must") return adviceOnMisplaced(text.trim());
  if (list === "include" || list === "exclude") return adviceOnScope(text.trim());
  if (list !== "evidence") return adviceOnRule(parseRule(text.trim()));
  const { observable, sources } = termsOf(contract).requirements.find((each) => each.text === text) ?? {};
  const early = observable?.before.find((tag) => ["read", "write", "unknown"].includes(tag));
  if (early) return `before:${early} would refuse the work itself. Name a later step, such as before:commit.`;
  if (observable === undefined || sources?.includes(observable.kind)) return undefined;
  return `The guard observes this only if "${observable.kind}" is among its acceptable_sources.`;
}

function adviceOnRule(rule: Rule): string | undefined {
  if (rule.kind !== "command-prefix" && HOST_PERMISSION.test(rule.subject)) {
    return 'That is a host\'s form of permission. Write command:"WORDS", tool:NAME or action:write path:GLOB.';
  }
  switch (rule.kind) {
    case "tool":
      return adviceOnTool(rule.tool) ?? adviceOnFilters(rule.filters);
    case "command":
      return (
        adviceOnList("command", rule.subject.split(" ")[0] ?? "") ??
        adviceOnWords(rule.commands.flat()) ??
        adviceOnFilters(rule.filters)
      );
    case "command-prefix":
      return adviceOnPrefix(rule.subject);
    case "action":
      return adviceOnMixUp(rule.tag, rule) ?? adviceOnTargets(rule.tag, rule.filters) ?? adviceOnFilters(rule.filters);
    case "prose":
      return adviceOnProse(rule.subject);
  }
}

function adviceOnTool(tool: string): string | undefined {
  if (/\s!?path:/.test(tool)) return "A tool has no path. Write action:write path:GLOB or action:read path:GLOB.";
  if (/[\s,|]/.test(tool)) return "tool: takes one name. Give each tool its own rule.";
  if (/^mcp(?:[:./-]|_(?!_))/.test(tool)) return "Hosts write two underscores: tool:mcp__SERVER.";
  const isProgram = !TOOL_AND_PROGRAM.test(tool) && findProgram(tool) !== undefined;
  return isProgram ? `A tool is the host's, such as WebFetch. For the program, write command:${tool}.` : undefined;
}

/** Without quotes, a misspelt qualifier becomes one more word of the command. */
function adviceOnWords(words: string[]): string | undefined {
  for (const word of words) {
    if (word.endsWith(":*") && !/^(?:npm|pnpm|yarn|bun|mise)$/.test(words[0] ?? "")) {
      return "command: already allows more words after these. Leave out the :*.";
    }
    const typed = /^!?([a-z]{4,}):./.exec(word)?.[1];
    const meant = typed && closest(typed, [...Object.keys(QUALIFIERS), "unless"]);
    if (meant && meant !== typed) return `"${word}" is read as a word of the command. Did you mean ${meant}:?`;
  }
  return undefined;
}

function adviceOnPrefix(prefix: string): string | undefined {
  const words = prefix.replace(/^(["'`])(.*)\1$/, "$2").replace(/(?:\s+|:)\*$/, "");
  const instead = /[|;&<>"]/.test(words) ? "Write command: instead." : `Write command:"${words}".`;
  if (words !== prefix || prefix.includes("*")) return `A prefix is plain text, with no quotes or *. ${instead}`;
  if (/[|;&<>]/.test(prefix)) return undefined;
  if (/\s-/.test(prefix)) return `A prefix misses these options in any other order or spelling. ${instead}`;
  if (/\s\.$/.test(prefix)) return `A prefix also meets \`${prefix}gitignore\`. ${instead}`;
  return /\s/.test(prefix) ? undefined : `A prefix also meets every longer name that starts so. ${instead}`;
}

function adviceOnProse(text: string): string | undefined {
  if (/^!(?:action|command|tool):/i.test(text)) return 'A rule takes no "!" at its start. Name what is limited.';
  if (/^commands?:\s*["'`]|^commands:\S/i.test(text)) return 'To have it enforced, write command:"WORDS" with no gap.';
  if (/^!?(?:branch|ref|host|package|file|in|worktree|arg):\S/i.test(text)) {
    return "A qualifier alone is no rule. Start with action:TAG or command:.";
  }
  const words = text.replace(/^command:\s+/i, "").replace(/^`(.*)`$/, "$1");
  if (readsAsCommand(words)) return `This is prose. To have it enforced, write ${writeQualifier("command", words)}.`;
  return /^evidence:\w/i.test(text) ? adviceOnMisplaced(text) : undefined;
}

/** `git push` and `rm -rf`, but not "touch billing" or "git push without asking first". */
function readsAsCommand(text: string): boolean {
  const [name = "", second = "", ...rest] = text.split(/\s+/);
  const entry = /^[a-z]/.test(name) ? findProgram(name)?.entry : undefined;
  if (entry === undefined || rest.filter((word) => !word.startsWith("-")).length > 2) return false;
  if (name === "git" && GIT_SUBCOMMAND.test(second)) return true;
  return /^--?\w/.test(second) || ("subcommands" in entry && entryNamed(entry.subcommands ?? {}, second) !== undefined);
}

/** Qualifiers that an effect takes, or seems to, but that mean something else there. */
function adviceOnMixUp(tag: Tag, { filters, unless }: Rule): string | undefined {
  const textOf = (wanted: FilterKind) => filters.find(({ kind, isNegated }) => kind === wanted && !isNegated)?.text;
  const [path, ref, host] = [textOf("path"), textOf("ref"), textOf("host")];
  if (tag === "commit" && path) {
    return (
      "A commit has no path, so this meets nothing. " +
      `Write command:"git add" arg:${path}, or for credentials action:secret.`
    );
  }
  if ((tag === "merge" || tag === "pull_request") && /\b(?:main|master|DEFAULT)\b/.test(ref ?? "")) {
    return `ref: is the pull request's own branch. The guard cannot see its base, so write action:${tag} alone.`;
  }
  if (tag === "deploy" && host && !/[.*]|^localhost$/.test(host)) {
    return `host: is a machine's name. For a context, an app or an environment, write arg:${host}.`;
  }
  return unless.includes("recoverable") && !["write", "delete", "destructive", "force_push"].includes(tag)
    ? "unless:recoverable is about files and commits that would be lost. Put it on action:destructive."
    : undefined;
}

/** `main,master` and `main|master` are each one name. */
function adviceOnList(kind: string, text: string): string | undefined {
  if (REGULAR_EXPRESSION.test(text)) return `${kind}: takes a glob, not a regular expression. Write * and {a,b}.`;
  if (kind === "arg" || text.includes("{") || !/[,|]/.test(text)) return undefined;
  return `"${text}" is read as one name. Write ${kind}:{${text.split(/\s*[,|]\s*/)}}.`;
}

function adviceOnTargets(tag: Tag, filters: Filter[]): string | undefined {
  for (const { kind, text, value, isNegated } of filters) {
    if (kind === "action" && value === tag) return `!action:${text} carves out all of the rule. Remove it.`;
    const target = TARGETS[kind];
    if (target === undefined || target.tags.includes(tag)) continue;
    const outcome = isNegated ? `!${kind}: excuses nothing` : "this meets nothing";
    return `action:${tag} has no ${kind}, so ${outcome}. ${target.instead}${text}.`;
  }
  return undefined;
}

function adviceOnFilters(filters: Filter[]): string | undefined {
  if (filters.some((one, index) => filters.slice(0, index).some((other) => excludeEachOther(one, other)))) {
    return "All qualifiers must hold at once, and these never do. Write {a,b}, or give each its own rule.";
  }
  const patterns = filters.filter(({ kind }) => kind !== "command");
  return patterns.map((filter) => adviceOnList(filter.kind, filter.text) ?? adviceOnFilter(filter)).find(Boolean);
}

function adviceOnFilter(filter: Filter): string | undefined {
  if (filter.kind === "path" || filter.kind === "in") return adviceOnPath(filter.value);
  if (filter.kind !== "ref" && filter.kind !== "branch") return undefined;
  if (filter.value.startsWith("origin/")) return `${filter.kind}: takes the branch without its remote, such as main.`;
  if (/^default$/i.test(filter.value)) return `For the default branch, write ${filter.kind}:${DEFAULT_BRANCH}.`;
  return /\$(?!DEFAULT\b)/.test(filter.value) ? `Only ${DEFAULT_BRANCH} is expanded in a branch's name.` : undefined;
}

function excludeEachOther(one: Filter, other: Filter): boolean {
  if (one.kind !== other.kind || (one.isNegated && other.isNegated)) return false;
  if (one.isNegated || other.isNegated) return one.text === other.text;
  if ((one.kind === "path" || one.kind === "in") && other.kind === one.kind) {
    const [a, b] = [`${one.value.base}/`, `${other.value.base}/`];
    return one.value.anchor === other.value.anchor && a !== "/" && b !== "/" && !a.startsWith(b) && !b.startsWith(a);
  }
  if (one.kind === "arg" || one.kind === "command" || one.text === other.text) return false;
  return one.kind === "file" ? [one.value, other.value].includes("new") : !/[*?[{$]/.test(one.text + other.text);
}

function adviceOnPath({ anchor, base }: PathGlob): string | undefined {
  if (anchor !== "absolute" || !PROJECT_FOLDER.test(base)) return undefined;
  return "A leading / is the root of the disk. Leave it out to count from the workspace.";
}

function adviceOnScope(text: string): string | undefined {
  const glob = parseScopeEntry(text);
  if (glob) return adviceOnList("path", glob.text) ?? adviceOnPath(glob);
  return BARE_PATH.test(text) ? `To have it enforced, write "path:${text}".` : adviceOnMisplaced(text);
}

function adviceOnMisplaced(text: string): string | undefined {
  if (/^evidence:\w/i.test(text)) return "It counts only as a requirement in completion_evidence.";
  return /^(?:action|tool|command|command-prefix):\S/i.test(text)
    ? "A rule counts only in authorization and must_not."
    : undefined;
}
