// Where Copilot CLI keeps its sessions: one file for each, which its subagents share.
import { join } from "node:path";
import { asPayload, textIn } from "../payload.ts";
import type { TranscriptFormat } from "../transcript.ts";
import { copilotHome } from "./files.ts";
import { CopilotLog } from "./log.ts";

export const copilotTranscripts: TranscriptFormat = {
  host: "copilot",
  folders: (env, home) => [join(copilotHome(env, home), "session-state")],
  subagentFolders: () => [],
  threadOf(row) {
    if (row.type !== "session.start") return undefined;
    const data = asPayload(row.data);
    return { id: textIn(data, "sessionId"), cwd: textIn(asPayload(data.context), "cwd") };
  },
  isSideRow: () => false,
  reader: (cwd) => new CopilotLog(cwd),
};
