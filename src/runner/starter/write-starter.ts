// Writes a template into a new folder.
import { lstatSync } from "node:fs";
import { UserError } from "../../formats/user-error.ts";
import { filesFrom, writeFiles } from "../workspace/write-files.ts";
import { type TEMPLATE_NAMES, templateFiles } from "./templates.ts";

/** Gives the names of the files. */
export function writeStarter(folder: string, template: (typeof TEMPLATE_NAMES)[number]): string[] {
  if (lstatSync(folder, { throwIfNoEntry: false })) {
    throw new UserError(`${folder} already exists, and is left alone. Name a new folder with --directory.`);
  }
  const files = templateFiles(template);
  writeFiles(folder, filesFrom(files));
  return Object.keys(files);
}
