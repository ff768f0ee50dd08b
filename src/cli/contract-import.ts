// `efg contract import`: carries the hosts' own deny and ask lists over into a contract.
import { existsSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { lineFault } from "../contract/bind.ts";
import { quoteLine } from "../contract/contract.ts";
import { hasLine, withLines } from "../contract/edit.ts";
import { groupBy } from "../formats/lists.ts";
import { excerpt } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { NO_ALLOWLIST, type Permission } from "../hosts/permissions.ts";
import { MIB, readText } from "../workspace/user-files.ts";
import { planEdit } from "../workspace/write-contract.ts";
import { entriesOf } from "../world/disk-facts.ts";
import { type LayerOptions, layerToEdit, settleMode } from "./contract-lines.ts";
import { print, styled } from "./output.ts";
import { interview } from "./question.ts";
import { resolveOptions } from "./shared-options.ts";

interface Options extends LayerOptions {
  yes?: boolean;
  dryRun?: boolean;
}

const MAX_ALLOWED_SHOWN = 3;

export async function importPermissions(named: string[], options: Options): Promise<void> {
  const layer = layerToEdit(options);
  const permissions = readPermissions(named, options).map(checked);
  const carried = permissions.filter((permission) => "line" in permission);
  const lines = carried.map(({ line }) => line);
  const edit = planEdit(layer.file, (text) => withLines(text, lines, layer.file));
  const fresh = carried.filter(({ line }) => !hasLine(edit.before, line));

  print(fresh.length > 0 ? `To add to ${layer.file}:` : `There is nothing to add to ${layer.file}.`);
  for (const { entry, line, note = "" } of fresh) print(`+ ${quoteLine(line)}\n    From ${entry}. ${note}`.trimEnd());
  printLeftOut(permissions.filter((permission) => "reason" in permission));
  if (fresh.length === 0 || options.dryRun) return;
  if (!options.yes && !process.stdin.isTTY) throw new UserError("nothing was written. Give --yes to write this.");
  if (!options.yes && !(await interview((person) => person.confirm("Write this?", true)))) return;
  edit.write();
  print(styled("green", "Wrote"), ` ${layer.file}`);
  await settleMode(layer, options);
}

function readPermissions(named: string[], options: Options): Permission[] {
  const { cwd, settings, workspace } = resolveOptions(options);
  const formats = HOSTS.flatMap(({ files, permissions: format }) => {
    if (format === undefined) return [];
    const userFolder = files(settings.env, settings.home).home;
    const usual = options.global ? join(userFolder, format.files.user) : join(workspace.root, format.files.project);
    return { format, userFolder, usual };
  });
  const files =
    named.length > 0 ? named.map((file) => resolve(cwd, file)) : formats.flatMap(({ usual }) => filesLike(usual));
  if (files.length === 0) {
    throw new UserError(`there is no ${formats.map(({ usual }) => usual).join(" or ")}. Name the file to import.`);
  }
  return files.flatMap((file) => {
    const { format, userFolder } = formats.find(({ format }) => format.extension === extname(file).toLowerCase()) ?? {};
    if (format) return format.read(readText(file, MIB), file, dirname(file) === userFolder ? userFolder : undefined);
    const known = formats.map(({ format }) => format.files.project).join(" or ");
    throw new UserError(
      `${file}: is not like ${known}. For rules in prose, have the agent use the execution-fidelity skill.`,
    );
  });
}

/** The file, or for `*.ext` every such file in the folder. */
function filesLike(path: string): string[] {
  if (!basename(path).startsWith("*")) return existsSync(path) ? [path] : [];
  const names = entriesOf(dirname(path)).map(({ name }) => name);
  return names
    .filter((name) => extname(name) === extname(path))
    .sort()
    .map((name) => join(dirname(path), name));
}

function checked(permission: Permission): Permission {
  const fault = "line" in permission ? lineFault(permission.line.text) : undefined;
  return fault === undefined
    ? permission
    : { entry: permission.entry, reason: `As a rule it would be invalid: ${fault}` };
}

function printLeftOut(leftOut: { entry: string; reason: string }[]): void {
  if (leftOut.length > 0) print(styled("yellow", "Not carried over:"));
  for (const [reason, entries] of groupBy(leftOut, (each) => each.reason)) {
    // Allowed calls can number hundreds, and none of them is a loss.
    const shown = reason === NO_ALLOWLIST ? entries.slice(0, MAX_ALLOWED_SHOWN) : entries;
    for (const { entry } of shown) print(`  ${excerpt(entry)}`);
    if (entries.length > shown.length) print(`  and ${entries.length - shown.length} more`);
    print(`    ${reason}`);
  }
}
