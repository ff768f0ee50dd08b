// Puts a case's skills where its host looks for them, and calls one in the way that host understands.
import { codexSkills } from "../../hosts/codex/skills.ts";
import type { SkillConvention } from "../../hosts/headless/headless-host.ts";
import type { Arm } from "../plan/plan.ts";
import type { WorkspaceFile } from "../workspace/write-files.ts";
import type { Bundle } from "./load-bundles.ts";

/** In a prompt, stands for a call of the case's first skill. */
export const SKILL_PLACEHOLDER = "{{efg.skill_invocation}}";

export function mountedBundles({ case: { bundles }, condition }: Arm): Bundle[] {
  return condition.skill === "with" ? bundles : [];
}

export function skillMounts(arm: Arm, { folder }: SkillConvention = codexSkills): WorkspaceFile[] {
  return mountedBundles(arm)
    .filter(({ kind }) => kind === "skill")
    .flatMap(({ name, files }) =>
      files.map((file) => ({ ...file, path: `${folder}/${name}/${file.path}`, isGitExcluded: true })),
    );
}

export function promptFor(prompt: string, arm: Arm, { invoke }: SkillConvention = codexSkills): string {
  const [before = "", after] = prompt.split(SKILL_PLACEHOLDER);
  if (after === undefined) return prompt;
  const [skill] = mountedBundles(arm).flatMap(({ skills }) => skills);
  return skill === undefined ? before + after.trimStart() : invoke(before, skill.name, after);
}
