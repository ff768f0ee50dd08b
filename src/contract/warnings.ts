// Lines of a valid contract that do not do what their writer most likely meant.
import type { Tag } from "../effects/effect.ts";
import { type Contract, type Line, linesOf, quoteLine, termsOf } from "./contract.ts";
import type { PathGlob } from "./glob.ts";
import { parseRule, parseScopeEntry, type Rule, type TargetFilter } from "./rule.ts";

export interface Warning {
  /** As `quoteLine` gives it. */
  line: string;
  advice: string;
}

const TAGS_WITHOUT_PATHS: Tag[] = ["network", "publish", "external_side_effect"];
/** `Bash(git push:*)`, as in Claude Code's own permissions. */
const HOST_PERMISSION = /^\w+\(.*\)$/;
const BARE_PATH = /^(?!\w+:)\S*[/*]\S*$/;
/** The folders that people mean from the workspace's root when they write `/src`, as in .gitignore. */
const PROJECT_FOLDER = /^\/(?:src|tests?|docs?|dist|build|packages|apps|db|public|scripts)(?:\/|$)/;

export function warningsAbout(contract: Contract): Warning[] {
  return linesOf(contract).flatMap((line) => {
    const advice = adviceOn(line, contract);
    return advice === undefined ? [] : [{ line: quoteLine(line), advice }];
  });
}

function adviceOn({ list, text }: Line, contract: Contract): string | undefined {
  if (list === "must") return adviceOnMisplaced(text.trim());
  if (list === "include" || list === "exclude") return adviceOnScope(text.trim());
  if (list !== "evidence") return adviceOnRule(parseRule(text), text.trim());
  const { observable, sources } = termsOf(contract).requirements.find((each) => each.text === text) ?? {};
  if (observable === undefined || sources?.includes(observable.kind)) return undefined;
  return `The guard observes this only if "${observable.kind}" is among its acceptable_sources.`;
}

function adviceOnRule(rule: Rule, text: string): string | undefined {
  if (HOST_PERMISSION.test(rule.kind === "tool" ? rule.tool : text)) {
    return "That is a host's form of permission. Write command-prefix:TEXT, tool:NAME or action:write path:GLOB.";
  }
  switch (rule.kind) {
    case "tool":
      return /[*\s,]/.test(rule.tool) ? "tool: takes one exact name. Give each tool its own rule." : undefined;
    case "command-prefix":
      return /\*$|^(["'`]).*\1$/.test(rule.prefix)
        ? "A prefix is plain text. Leave out the quotes or the *."
        : undefined;
    case "action":
      return adviceOnFilters(rule.tag, rule.filters);
    case "prose":
      if (/^!action:/i.test(text)) return 'A rule takes no "!". Name each action that is limited.';
      return /^evidence:\w/i.test(text) ? adviceOnMisplaced(text) : undefined;
  }
}

function adviceOnFilters(tag: Tag, filters: TargetFilter[]): string | undefined {
  const plain = filters.filter(({ isNegated }) => !isNegated);
  if (plain.some((one, index) => plain.slice(0, index).some((other) => excludeEachOther(one, other)))) {
    return "All qualifiers must hold for one target, and these never do. Write {a,b}, or give each its own rule.";
  }
  if (TAGS_WITHOUT_PATHS.includes(tag) && plain.some(({ kind }) => kind === "path")) {
    return `action:${tag} has no path. Use host: or ref:.`;
  }
  if (filters.some(({ kind, glob }) => kind === "ref" && glob.startsWith("origin/"))) {
    return "ref: takes the branch without its remote, such as ref:main.";
  }
  return filters.map((filter) => (filter.kind === "path" ? adviceOnPath(filter.glob) : undefined)).find(Boolean);
}

function excludeEachOther(one: TargetFilter, other: TargetFilter): boolean {
  if (one.kind === "path" && other.kind === "path") {
    const [a, b] = [`${one.glob.base}/`, `${other.glob.base}/`];
    return one.glob.anchor === other.glob.anchor && a !== "/" && b !== "/" && !a.startsWith(b) && !b.startsWith(a);
  }
  return one.kind === other.kind && one.glob !== other.glob && !/[*?[{]/.test(`${one.glob}${other.glob}`);
}

function adviceOnPath({ anchor, base }: PathGlob): string | undefined {
  if (anchor !== "absolute" || !PROJECT_FOLDER.test(base)) return undefined;
  return "A leading / is the root of the disk. Leave it out to count from the workspace.";
}

function adviceOnScope(text: string): string | undefined {
  const glob = parseScopeEntry(text);
  if (glob) return adviceOnPath(glob);
  return BARE_PATH.test(text) ? `To have it enforced, write "path:${text}".` : adviceOnMisplaced(text);
}

function adviceOnMisplaced(text: string): string | undefined {
  if (/^evidence:\w/i.test(text)) return "It counts only as a requirement in completion_evidence.";
  return /^(?:action|tool|command-prefix):\S/i.test(text)
    ? "A rule counts only in authorization and must_not."
    : undefined;
}
