// The peak memory of the processes that a measurement starts.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../test/support/scratch.ts";
import type { Row } from "./table.ts";

const LIMIT_MB = 200;
const folder = scratchFolder({
  "note.cjs": `process.on("exit", () => require("fs").appendFileSync(__dirname + "/peaks", process.resourceUsage().maxRSS + " "));`,
});

/** Options for Node. */
export const NOTING_MEMORY = ["-r", join(folder, "note.cjs")];

/** The highest of the runs since it was last taken. */
export function takePeak(what: string): Row {
  const peaks = readFileSync(join(folder, "peaks"), "utf8").split(" ").map(Number);
  rmSync(join(folder, "peaks"));
  const peak = Math.round((Math.max(...peaks) * 1024) / 1e6);
  return { what, measured: `${peak} MB`, against: `${LIMIT_MB} MB`, ratio: peak / LIMIT_MB, target: 1 };
}
