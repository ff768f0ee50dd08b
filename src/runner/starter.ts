// Writes one of the small projects that `efg eval init` offers.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { jsonText } from "../formats/json-text.ts";
import { UserError } from "../formats/user-error.ts";
import { pluginRoot } from "../plugin-root.ts";
import { readDocument } from "./cases/read-document.ts";
import { filesFrom, writeFiles } from "./workspace/folder.ts";

export const TEMPLATE_NAMES = ["response", "coding", "repository-skill"] as const;
type TemplateName = (typeof TEMPLATE_NAMES)[number];
type Templates = Record<TemplateName, { case: object; run: string; files?: Record<string, string> }>;

const standIn = (
  run: string,
) => `// A stand-in for an agent. To evaluate a real one, give --host in place of --adapter-module.
export default {
  id: "stand-in",
  model: "none",
  effort: "none",
  async run(request) {
${run.replace(/^/gm, "    ")}
  },
};
`;

/** Gives the names of the files. */
export async function writeStarter(folder: string, name: TemplateName): Promise<string[]> {
  const template = ((await readDocument(join(pluginRoot, "templates", "evaluations.yaml"))) as Templates)[name];
  const caseText = jsonText(template.case);
  return writeNewFolder(folder, { "case.json": caseText, "adapter.mjs": standIn(template.run), ...template.files });
}

export function writeNewFolder(folder: string, files: Record<string, string>): string[] {
  if (lstatSync(folder, { throwIfNoEntry: false })) {
    throw new UserError(`${folder} already exists, and is left alone. Name a new folder with --directory.`);
  }
  writeFiles(folder, filesFrom(files));
  return Object.keys(files);
}
