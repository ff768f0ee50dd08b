// Where DeepSeek Harness keeps its sessions: one compressed log for each agent.
import { dirname, join } from "node:path";
import { textIn } from "../payload.ts";
import type { TranscriptFormat } from "../transcript.ts";
import { dshFiles } from "./files.ts";
import { DshLog, isSubagent } from "./log.ts";

export const dshTranscripts: TranscriptFormat = {
  host: "dsh",
  folders: (env, home) => [join(dshFiles(env, home).home, "sessions")],
  subagentFolders: (path) => [[dirname(dirname(path)), 2]],
  threadOf(row) {
    if (row.type !== "session" || typeof row.createdAt !== "number") return undefined;
    const parentId = isSubagent(row) ? textIn(row, "parentSession") : undefined;
    return { id: textIn(row, "id"), parentId, cwd: textIn(row, "cwd"), startedAt: row.createdAt };
  },
  isSideRow: () => false,
  reader: (cwd) => new DshLog(cwd),
};
