// How Codex finds and calls skills. Other agents that follow the Agent Skills convention do the same.
import type { SkillConvention } from "../headless/headless-host.ts";

export const codexSkills: SkillConvention = {
  folder: ".agents/skills",
  invoke: (before, name, after) => `${before}$${name}${after}`,
};
