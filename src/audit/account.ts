// A short account of a commit for a reviewer, in Markdown.
import type { RequirementStatus } from "../session/status.ts";

const MAX_LISTED = 50;

export interface Account {
  ok: boolean;
  /** Absent outside a repository. */
  commit?: string;
  hasUncommittedChanges?: boolean;
  /** For a branch, the commit whose contract was applied. */
  base?: string;
  contract_ref: string | null;
  /** Only a session has evidence. */
  requirements?: RequirementStatus[];
  out_of_scope: string[];
  weakened_checks: string[];
  loosened?: string[];
}

export function markdownOf(account: Account): string {
  const { ok, commit, base, contract_ref, requirements, loosened } = account;
  const subject = commit === undefined ? "This work" : `Commit ${code(commit.slice(0, 12))}`;
  const contract = contract_ref === null ? "no contract" : `the contract ${code(contract_ref)}`;
  const evidence = requirements?.map(({ requirement, detail }) => `${code(requirement)}: ${code(detail)}`);
  return [
    `### Execution Fidelity Guard: ${ok ? "passed" : "failed"}`,
    `${subject}${account.hasUncommittedChanges ? ", with uncommitted changes," : ""} ` +
      `was checked against ${contract}${base ? ` at ${code(base.slice(0, 12))}` : ""}.`,
    section("Evidence", evidence),
    section("Changed outside the scope", account.out_of_scope.map(code)),
    section("Weakened checks", account.weakened_checks.map(code)),
    section("Loosened in the contract", loosened?.map(code)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function section(title: string, items: string[] | undefined): string | undefined {
  if (!items?.length) return items && `**${title}:** none`;
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : [];
  return [`**${title}**`, "", ...[...items.slice(0, MAX_LISTED), ...more].map((item) => `- ${item}`)].join("\n");
}

/** Inside a code span, a file's name cannot become a link, a mention or HTML. */
function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, gap] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return `${fence}${gap}${text.replace(/\s+/g, " ")}${gap}${fence}`;
}
