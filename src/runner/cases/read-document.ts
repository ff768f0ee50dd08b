// Reads a file that may be JSON or YAML.
import { parseAuthoredJson } from "../../formats/json-text.ts";
import { MIB, readText } from "../../workspace/user-files.ts";

const MAX_BYTES = 40 * MIB;

export async function readDocument(file: string): Promise<unknown> {
  const text = readText(file, MAX_BYTES);
  return /\.ya?ml$/i.test(file)
    ? (await import("./yaml-text.ts")).parseYaml(text, file)
    : parseAuthoredJson(text, file);
}
