// Puts a case's skills where its host looks for them, and calls one in the way that host understands.

import { join } from "node:path";
import { UserError } from "../../formats/user-error.ts";
import { agentSkills } from "../../hosts/codex/skills.ts";
import type { SkillConvention } from "../../hosts/headless/headless-host.ts";
import type { Arm } from "../plan/plan.ts";
import type { WorkspaceFile } from "../workspace/write-files.ts";
import type { Case } from "./case-format.ts";
import type { Bundle } from "./load-bundles.ts";

/** In a prompt, stands for a call of the case's first skill. */
export const SKILL_PLACEHOLDER = "{{efg.skill_invocation}}";

export function mountedBundles({ case: { bundles }, condition }: Arm): Bundle[] {
  return condition.skill === "with" ? bundles : [];
}

export function skillMounts(arm: Arm, { folder }: SkillConvention = agentSkills): WorkspaceFile[] {
  return mountedBundles(arm)
    .filter(({ kind }) => kind === "skill")
    .flatMap(({ name, files }) =>
      files.map((file) => ({ ...file, path: `${folder}/${name}/${file.path}`, isGitExcluded: true })),
    );
}

/** A skill that the host ignores would make "with" and "without" the same condition. */
export function refuseIgnoredSkills({ bundles }: Case, { findFault }: SkillConvention = agentSkills): void {
  for (const { source, files } of bundles) {
    for (const { path, content } of files.filter((file) => /^(?:skills\/[^/]+\/)?SKILL\.md$/.test(file.path))) {
      const fault = findFault?.(content.toString());
      if (fault !== undefined) throw new UserError(`${join(source, path)}: ${fault}`);
    }
  }
}

export function promptFor(prompt: string, arm: Arm, { invoke }: SkillConvention = agentSkills): string {
  const [before = "", after] = prompt.split(SKILL_PLACEHOLDER);
  if (after === undefined) return prompt;
  const [skill] = mountedBundles(arm).flatMap(({ skills }) => skills);
  return skill === undefined ? before + after.trimStart() : invoke(before, skill.name, after);
}
