// Every program that the guard knows, by family.

import { type Entry, entryNamed, type Table } from "../table/program.ts";
import { agents } from "./agents.ts";
import { archives } from "./archives.ts";
import { buildTools } from "./build-tools.ts";
import { builtins } from "./builtins.ts";
import { clouds } from "./clouds.ts";
import { containers } from "./containers.ts";
import { converters } from "./converters.ts";
import { databases } from "./databases.ts";
import { dotnetTools } from "./dotnet.ts";
import { files } from "./files.ts";
import { finders } from "./finders.ts";
import { git } from "./git.ts";
import { github } from "./github.ts";
import { goTools } from "./go.ts";
import { hosting } from "./hosting.ts";
import { http } from "./http.ts";
import { infrastructure } from "./infrastructure.ts";
import { interpreters } from "./interpreters.ts";
import { javascriptPackages } from "./javascript-packages.ts";
import { jvmTools } from "./jvm.ts";
import { kubernetes } from "./kubernetes.ts";
import { linters } from "./linters.ts";
import { migrations } from "./migrations.ts";
import { network } from "./network.ts";
import { pythonPackages } from "./python-packages.ts";
import { remoteShells } from "./remote-shells.ts";
import { rubyAndPhpTools } from "./ruby-and-php.ts";
import { rustTools } from "./rust.ts";
import { shells } from "./shells.ts";
import { streamEditors } from "./stream-editors.ts";
import { system } from "./system.ts";
import { systemPackages } from "./system-packages.ts";
import { taskRunners } from "./task-runners.ts";
import { testRunners } from "./test-runners.ts";
import { text } from "./text.ts";
import { versionControl } from "./version-control.ts";
import { versionManagers } from "./version-managers.ts";
import { windows } from "./windows.ts";
import { wrappers } from "./wrappers.ts";

/** The commonest come first, since a family is loaded only when a search reaches it. */
export const FAMILIES: (() => Table)[] = [
  () => builtins,
  () => text,
  () => streamEditors,
  () => files,
  () => git,
  () => finders,
  () => github,
  () => goTools,
  () => shells,
  () => wrappers,
  () => javascriptPackages,
  () => interpreters,
  () => http,
  () => pythonPackages,
  () => taskRunners,
  () => agents,
  () => windows,
  () => archives,
  () => testRunners,
  () => linters,
  () => buildTools,
  () => rustTools,
  () => containers,
  () => system,
  () => remoteShells,
  () => network,
  () => databases,
  () => migrations,
  () => systemPackages,
  () => versionManagers,
  () => jvmTools,
  () => dotnetTools,
  () => rubyAndPhpTools,
  () => kubernetes,
  () => infrastructure,
  () => clouds,
  () => hosting,
  () => versionControl,
  () => converters,
];

/** Letter case, a Windows extension and a version (`python3.12`) are no part of a program's name. */
export function findProgram(command: string): { name: string; entry: Entry } | undefined {
  if (/^(?:efg\.mjs|execution-fidelity-guard)$/.test(command)) return findProgram("efg");
  const plain = command.toLowerCase().replace(/\.(?:exe|cmd|bat|com|phar)$/, "");
  const unversioned = plain.replace(/(?<=[a-z])-?\d[\d.]{0,8}$/, "");
  for (const name of unversioned === plain ? [plain] : [plain, unversioned]) {
    for (const family of FAMILIES) {
      const entry = entryNamed(family(), name);
      if (entry) return { name, entry };
    }
  }
  return undefined;
}
