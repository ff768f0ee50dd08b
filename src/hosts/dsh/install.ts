// Installs and removes the guard as a row in the patch file that DeepSeek Harness applies to every profile.
// The host's own plugin command needs pnpm, and covers one profile.
import { existsSync, lstatSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import writeFileAtomic from "write-file-atomic";
import { type Document, isSeq, parseDocument, Scalar, type YAMLSeq } from "yaml";
import { UserError } from "../../formats/user-error.ts";
import { MIB, readJson, readText } from "../../workspace/user-files.ts";
import { type Installer, PLUGIN_NAME, type Site } from "../install/installer.ts";
import { asPayload, listIn, type Payload, textIn } from "../payload.ts";
import { PATCH_FILE } from "./files.ts";

const MANIFEST = ".dsh-plugin/plugin.json";
const ENTRY = "hooks/dsh.mjs";
/** The tag of an expression that the host evaluates. */
const EXPRESSION = { tag: "tag:yaml.org,2002:js", resolve: (text: string) => text };

interface PatchFile {
  path: string;
  text: string;
  document: Document;
  patches: Payload[];
}

export const dshInstaller: Installer = {
  manifest: MANIFEST,
  hashesPlugin: false,
  testedVersion: "0.1.0-rc.8",
  // Debian's `dsh` is a distributed shell.
  versionOutput: /^\d+\.\d+/m,
  howToEnable: `Take the row that disables "${PLUGIN_NAME}" out of ${PATCH_FILE} in the host's folder.`,

  lastStarted({ hostHome }) {
    // At each start the host links its own packages here.
    const link = join(hostHome, "profiles", "node_modules", "@deepseek-ai", "dsh");
    const manifest = join(link, "package.json");
    if (!existsSync(manifest)) return undefined;
    const installedAt = new Date(Math.max(lstatSync(link).ctimeMs, statSync(manifest).ctimeMs));
    return { version: versionIn(manifest), installedAt };
  },

  async install(site) {
    const file = readPatches(site);
    const entry = join(site.marketplace, PLUGIN_NAME, ENTRY);
    // The host does not boot when a plugin's file is missing.
    const disabled = new Scalar(`!process.getBuiltinModule("fs").existsSync(${JSON.stringify(entry)})`);
    disabled.tag = EXPRESSION.tag;
    const rows = withoutOurs(file);
    rows.add(file.document.createNode({ insert: [{ id: PLUGIN_NAME, name: pathToFileURL(entry).href, disabled }] }));
    if (rows.items.length === 1) rows.flow = false;
    save(file);
  },

  async uninstall(site) {
    const file = readPatches(site);
    if (ourRow(file) === undefined) return false;
    const isEmpty = withoutOurs(file).items.length === 0 && !file.text.includes("#");
    if (isEmpty) rmSync(file.path);
    else save(file);
    return true;
  },

  async inspect(site) {
    const file = readPatches(site);
    const row = ourRow(file);
    if (row === undefined) return undefined;
    const folder = dirname(dirname(fileURLToPath(textIn(row, "name") ?? "")));
    const version = versionIn(join(folder, MANIFEST));
    const switches = [row, ...file.patches].filter((patch) => patch.id === PLUGIN_NAME && "disabled" in patch);
    return { version, folder, enabled: switches.at(-1)?.disabled !== true, trusted: true };
  },
};

function versionIn(manifest: string): string {
  return textIn(asPayload(existsSync(manifest) && readJson(manifest, MIB)), "version") ?? "unknown";
}

function readPatches({ hostHome }: Site): PatchFile {
  const path = join(hostHome, PATCH_FILE);
  const text = existsSync(path) ? readText(path, MIB) : "";
  const document: Document = parseDocument(text, { customTags: [EXPRESSION] });
  const [error] = document.errors;
  if (error) throw new UserError(`${path}: is not valid YAML: ${error.message.split("\n")[0]}`);
  document.contents ??= document.createNode([]);
  if (!isSeq(document.contents)) throw new UserError(`${path}: must hold a list of patches.`);
  return { path, text, document, patches: document.toJS().map(asPayload) };
}

function ourRow({ patches }: PatchFile): Payload | undefined {
  return patches.flatMap((patch) => listIn(patch, "insert")).find(({ id }) => id === PLUGIN_NAME);
}

/** Takes out our row, and any patch of it. The user may have put rows of their own beside it. */
function withoutOurs({ document, patches }: PatchFile): YAMLSeq {
  for (const [index, patch] of [...patches.entries()].reverse()) {
    const inserted = listIn(patch, "insert");
    const position = inserted.findIndex(({ id }) => id === PLUGIN_NAME);
    if (position !== -1 && inserted.length > 1) document.deleteIn([index, "insert", position]);
    else if (position !== -1 || patch.id === PLUGIN_NAME) document.delete(index);
  }
  return document.contents as YAMLSeq;
}

function save({ path, text, document }: PatchFile): void {
  const written = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  writeFileAtomic.sync(path, text.includes("\r\n") ? written.replaceAll("\n", "\r\n") : written);
}
