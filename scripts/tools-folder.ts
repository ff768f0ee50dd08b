// Where `npm test` keeps the programs that it had to fetch.
import { delimiter, join } from "node:path";

export const toolsFolder = join(import.meta.dirname, "..", ".tools");

/** Last, so that the machine's own programs come first. */
export const pathWithTools = [process.env.PATH, join(toolsFolder, "bin")].join(delimiter);
