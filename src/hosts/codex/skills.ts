// How Codex finds and calls skills.
import type { SkillConvention } from "../headless/headless-host.ts";

/** Other agents that follow the Agent Skills convention do the same. */
export const agentSkills: SkillConvention = {
  folder: ".agents/skills",
  invoke: (before, name, after) => `${before}$${name}${after}`,
};

export const codexSkills: SkillConvention = {
  ...agentSkills,
  findFault(text) {
    if (text.startsWith("\ufeff")) return "starts with a byte order mark, so Codex ignores it. Save it without one.";
    const hasDescription = text.startsWith("---") && /^description:/m.test(text);
    return hasDescription ? undefined : "has no front matter with a description, so Codex ignores it. Add one.";
  },
};
