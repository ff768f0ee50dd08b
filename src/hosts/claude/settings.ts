// Reads from Claude Code's settings whether our hooks may run.
import { MIB, readJson } from "../../workspace/user-files.ts";
import { asPayload } from "../payload.ts";

export function switchesHooksOff(settingsFile: string): boolean {
  try {
    const settings = asPayload(readJson(settingsFile, MIB));
    const isDisabled = ([id, isEnabled]: [string, unknown]) => id.startsWith("execution-fidelity-guard@") && !isEnabled;
    return settings.disableAllHooks === true || Object.entries(asPayload(settings.enabledPlugins)).some(isDisabled);
  } catch {
    // A file that is gone or unreadable sets nothing.
    return false;
  }
}
