// What a sound line leaves open that its writer may think it covers.

import type { Line } from "../../contract/contract.ts";
import type { PathGlob } from "../../contract/glob.ts";
import { writeQualifier } from "../../contract/line.ts";
import { parseScopeEntry } from "../../contract/rule.ts";
import type { Tag } from "../../effects/effect.ts";

/** Effects that one command never covers. */
const OTHER_WAYS: Partial<Record<Tag, string>> = {
  force_push: "--force-with-lease and +BRANCH",
  skip_checks: "HUSKY=0 and core.hooksPath",
  push: "a bare `git push` and HEAD:BRANCH",
};
const LAUNCHER = /^(?:npx|bunx|uvx|uv run|poetry run|bundle exec) +(?=\w)/;
/** The hosts' own tools whose names could be a server's. */
const PLAIN_TOOL =
  /^(?:bash|powershell|shell|exec|read|view|write|create|edit|glob|grep|rg|ls|task|agent|skill|web\w+)$/;

/** `tags` are the effects of a call that the line stops. */
export function gapIn({ list, text, rule }: Line, tags: Tag[]): string | undefined {
  if (list === "include" || list === "exclude") return gapInPath(parseScopeEntry(text));
  if (rule === undefined) return undefined;
  const filters = rule.filters.filter(({ isNegated }) => !isNegated);
  if (rule.kind === "tool" && /^[a-z-]+$/.test(rule.subject) && !PLAIN_TOOL.test(rule.tool)) {
    return `If that is an MCP server, write tool:mcp__${rule.tool}.`;
  }
  if (rule.kind === "command") {
    const launched = rule.subject.replace(LAUNCHER, "");
    if (launched !== rule.subject) return `${writeQualifier("command", launched)} meets it however it is started.`;
    const tag = (Object.keys(OTHER_WAYS) as Tag[]).find((each) => tags.includes(each));
    const namesNoRemote = tag === "push" && (rule.commands[0]?.length ?? 0) < 4;
    return tag && !namesNoRemote
      ? `action:${tag} also meets other ways to do this, such as ${OTHER_WAYS[tag]}.`
      : undefined;
  }
  const branch = filters.find(({ kind }) => kind === "branch");
  if (branch && tags.includes("push") && !rule.filters.some(({ kind }) => kind === "ref")) {
    return `For a push to that branch from any other, write ref:${branch.text}.`;
  }
  return filters.map((filter) => (filter.kind === "path" ? gapInPath(filter.value) : undefined)).find(Boolean);
}

/** In .gitignore, such a pattern holds in every folder. */
function gapInPath(glob: PathGlob | undefined): string | undefined {
  if (glob === undefined || !/^(?:\*\.|\.env)[^/]*$/.test(glob.text)) return undefined;
  return `That is in the root only. For every folder, write path:**/${glob.text}.`;
}
