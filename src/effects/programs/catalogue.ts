// Every program that the guard knows, by family.

import { entryNamed, type Table, type TableEntry } from "../table/program.ts";
import { agents } from "./agents.ts";
import { archives } from "./archives.ts";
import { buildTools } from "./build-tools.ts";
import { builtins } from "./builtins.ts";
import { clouds } from "./clouds.ts";
import { containers } from "./containers.ts";
import { databases } from "./databases.ts";
import { devices } from "./devices.ts";
import { files } from "./files.ts";
import { finders } from "./finders.ts";
import { git } from "./git.ts";
import { github } from "./github.ts";
import { goAndRustTools } from "./go-and-rust.ts";
import { hosting } from "./hosting.ts";
import { infrastructure } from "./infrastructure.ts";
import { interpreters } from "./interpreters.ts";
import { javascriptPackages } from "./javascript-packages.ts";
import { jvmAndDotnetTools } from "./jvm-and-dotnet.ts";
import { linters } from "./linters.ts";
import { migrations } from "./migrations.ts";
import { network } from "./network.ts";
import { pythonPackages } from "./python-packages.ts";
import { remoteShells } from "./remote-shells.ts";
import { rubyAndPhpTools } from "./ruby-and-php.ts";
import { shells } from "./shells.ts";
import { system } from "./system.ts";
import { systemPackages } from "./system-packages.ts";
import { taskRunners } from "./task-runners.ts";
import { testRunners } from "./test-runners.ts";
import { text } from "./text.ts";
import { trackers } from "./trackers.ts";
import { versionControl } from "./version-control.ts";
import { windows } from "./windows.ts";
import { wrappers } from "./wrappers.ts";

/** The commonest come first, since a family is loaded only when a search reaches it. */
export const FAMILIES: (() => Table)[] = [
  () => builtins,
  () => text,
  () => files,
  () => git,
  () => finders,
  () => github,
  () => goAndRustTools,
  () => shells,
  () => wrappers,
  () => javascriptPackages,
  () => interpreters,
  () => network,
  () => pythonPackages,
  () => taskRunners,
  () => agents,
  () => windows,
  () => archives,
  () => testRunners,
  () => linters,
  () => buildTools,
  () => containers,
  () => system,
  () => remoteShells,
  () => databases,
  () => migrations,
  () => systemPackages,
  () => jvmAndDotnetTools,
  () => rubyAndPhpTools,
  () => infrastructure,
  () => clouds,
  () => hosting,
  () => trackers,
  () => versionControl,
  () => devices,
];

/** Letter case, a Windows extension and a version (`python3.12`) are no part of a program's name. */
export function findProgram(command: string): { name: string; entry: TableEntry } | undefined {
  if (/^(?:efg\.mjs|execution-fidelity-guard)$/.test(command)) return findProgram("efg");
  const plain = command.toLowerCase().replace(/\.(?:exe|cmd|bat|com|phar)$/, "");
  const unversioned = plain.replace(/(?<=[a-z])-?\d[\d.]{0,8}$/, "");
  const names = unversioned === plain ? [plain] : [plain, unversioned];
  for (const family of FAMILIES) {
    for (const name of names) {
      const entry = entryNamed(family(), name);
      if (entry) return { name, entry };
    }
  }
  return undefined;
}
