// What PowerShell's cmdlets and their aliases do. Names and parameters are in lower case.
import { hostOf } from "../addresses.ts";
import { childOf, parentOf } from "../paths.ts";
import { copies, makesFolders, moves } from "../programs/files.ts";
import { printsFilesIn } from "../programs/finders.ts";
import { requests } from "../programs/http.ts";
import { expandGlob } from "../shell/globs.ts";
import { splitWords } from "../shell/quoting.ts";
import {
  contacts,
  installsGlobally,
  publishes,
  uninstallsGlobally,
  unknown,
  writesElsewhere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Table } from "../table/program.ts";
import { SOME_FILE, UNRESOLVED } from "../unresolved.ts";

/** By PowerShell's rules for verbs, these change nothing. */
export const READING_CMDLET =
  /^(?:get|test|select|measure|compare|format|convertto|convertfrom|resolve|split|group|find|show|write|wait|read)-(?!volume)\w+$/;

const PATH = "-path -literalpath -filepath";

/** Variables, functions and aliases are items too, but are gone when the shell ends. */
const IN_MEMORY = /^(?:env|variable|function|alias):/i;

/** The paths that a cmdlet is given by name, by position or through the pipeline. */
function pathsOf(run: Invocation): string[] {
  const given = run.has(PATH) ? run.values(PATH) : (run.operands[0] ?? run.stdin?.trimEnd())?.split("\n");
  const paths = (given ?? []).filter((path) => !IN_MEMORY.test(path)).map((path) => path.replaceAll("\\", "/"));
  return run.has("-literalpath") ? paths : paths.flatMap((path) => expandGlob(path, run.context));
}

/** The argument that follows the path, by name or by position. */
function secondOf(run: Invocation, names: string): string | undefined {
  const isPathGiven =
    run.has(PATH) || (run.stdin !== undefined && run.operands.length === 1 && !names.includes("value"));
  return run.value(names) ?? run.operands[isPathGiven ? 0 : 1];
}

const removes: Behaviour = (run) => {
  const isFiltered = run.has("-include -filter -exclude");
  for (const path of [...pathsOf(run), ...run.operands.slice(1)]) {
    if (run.has("-recurse") || path.includes(SOME_FILE)) run.destroys(path, isFiltered ? "within" : "tree");
    else run.deletes(path);
  }
};

/** Copying and moving follow the same rules as `cp` and `mv`. */
function transfers(does: Behaviour): Behaviour {
  return (run) => {
    run.operands = [...pathsOf(run), secondOf(run, "-destination") ?? "."];
    if (run.has("-recurse")) run.addOptions([{ name: "-r" }]);
    does(run);
  };
}

const renames: Behaviour = (run) => {
  for (const path of pathsOf(run)) {
    run.writes(path, run.isFolder(path) ? "tree" : "file");
    run.writes(childOf(parentOf(path) || ".", secondOf(run, "-newname") ?? UNRESOLVED));
  }
};

const creates: Behaviour = (run) => {
  const name = run.value("-name");
  const folders = pathsOf(run);
  run.operands = name === undefined ? folders : [childOf(folders[0] ?? ".", name)];
  const isFolder = /^d/i.test(run.value("-itemtype -type") ?? "") || /^(?:mkdir|md)$/.test(run.step.program ?? "");
  if (isFolder) makesFolders(run);
  else for (const path of run.operands) run.writes(path);
};

const writesContent: Behaviour = (run) => {
  for (const path of pathsOf(run)) run.writes(path, "file", secondOf(run, "-value") ?? run.stdin);
};

const readsPaths: Behaviour = (run) => {
  for (const path of pathsOf(run)) run.reads(path);
};

const printsPaths: Behaviour = (run) => run.prints(`${pathsOf(run).join("\n")}\n`);
const passesOn: Behaviour = (run) => run.prints(run.stdin ?? UNRESOLVED);

const movesTo: Behaviour = (run) => {
  run.context.shell.cwd = run.path(pathsOf(run)[0] ?? run.disk.home);
};

const requestsUrl: Behaviour = (run) => {
  requests(run, run.value("-method") ?? "GET", { host: hostOf(run.value("-uri") ?? run.operands[0]) });
  for (const path of run.values("-outfile")) run.writes(path);
};

const startsProcess: Behaviour = (run) => {
  const args = run.has("-argumentlist") ? run.values("-argumentlist").join(" ") : secondOf(run, "");
  const words = splitWords((args ?? "").replaceAll("\n", " ").replaceAll("\\", "/"));
  const how = { cwd: run.value("-workingdirectory"), hidesStatus: true, isBackground: !run.has("-wait") };
  run.runs([pathsOf(run)[0] ?? UNRESOLVED, ...words], how);
};

export const CMDLETS: Table = {
  "remove-item|rm|ri|del|erase|rd|rmdir": removes,
  "copy-item|cp|cpi|copy": transfers(copies),
  "move-item|mv|mi|move": transfers(moves),
  "rename-item|ren|rni": renames,
  "new-item|ni|mkdir|md": creates,
  "set-content|add-content|ac|clear-content|clc|out-file|tee-object|tee|export-csv|export-clixml": writesContent,
  "expand-archive": (run) => run.writes(secondOf(run, "-destinationpath") ?? ".", "within"),
  "compress-archive": (run) => run.writes(secondOf(run, "-destinationpath") ?? UNRESOLVED),
  "get-content|gc|cat|type|test-path|get-filehash": readsPaths,
  "get-item|gi|resolve-path|rvpa|convert-path": printsPaths,
  "get-childitem|gci|ls|dir": (run) =>
    printsFilesIn(run, run.operands.length > 0 || run.has(PATH) ? pathsOf(run) : ["."]),
  "join-path": (run) =>
    run.prints(`${[...run.values(PATH), ...run.operands, ...run.values("-childpath")].join("/")}\n`),
  "get-location|gl|pwd": (run) => run.prints(`${run.cwd ?? UNRESOLVED}\n`),
  "write-output|echo|write": (run) => run.prints(`${run.operands.join("\n")}\n`),
  "where-object|where|?|sort-object|sort|select-object|select|out-string": passesOn,
  "foreach-object|foreach|%|out-null|out-host|sls|measure|ft|fl|gcm|gm|gps|cls|start-sleep|sleep": () => {},
  "start-job|invoke-command|icm|set-strictmode|set-variable|new-object|add-member|clear-host": () => {},
  "set-location|cd|sl|chdir": movesTo,
  "push-location": (run) => run.runs(["pushd", ...pathsOf(run)], { sameShell: true }),
  "pop-location": (run) => run.runs(["popd"], { sameShell: true }),
  "invoke-webrequest|iwr|invoke-restmethod|irm": requestsUrl,
  "invoke-expression|iex": (run) =>
    run.runsScript(run.value("-command") ?? run.operands[0] ?? run.stdin, { dialect: "powershell", sameShell: true }),
  "start-process|saps|start": startsProcess,
  "install-module|install-package|install-script|install-psresource|update-module|save-module": installsGlobally,
  "uninstall-module|uninstall-package|uninstall-psresource": uninstallsGlobally,
  "publish-module|publish-script|publish-psresource": publishes,
  "test-connection|test-netconnection|resolve-dnsname|find-module": contacts,
  "set-itemproperty|new-itemproperty|set-acl|set-executionpolicy": writesElsewhere,
  "format-volume|clear-disk|remove-partition|clear-recyclebin": (run) => run.destroys(UNRESOLVED),
  "import-module|stop-process": unknown,
};
