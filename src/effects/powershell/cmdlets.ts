// What PowerShell's cmdlets and their aliases do. Names and parameters are in lower case.

import { hostOf, isUrl } from "../addresses.ts";
import { childOf, parentOf } from "../paths.ts";
import { copies, makesFolders, moves, removePath } from "../programs/files.ts";
import { printsFilesIn } from "../programs/finders.ts";
import { requestsUrl, textAt } from "../programs/http.ts";
import { wipesDisk } from "../programs/windows.ts";
import { aimAtDatabase, runSql } from "../queries/client.ts";
import { expandGlob } from "../shell/globs.ts";
import { splitWords } from "../shell/quoting.ts";
import {
  changesRemote,
  contacts,
  installsGlobally,
  publishes,
  uninstallsGlobally,
  unknown,
  when,
  writesElsewhere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Table } from "../table/program.ts";
import { UNRESOLVED } from "../unresolved.ts";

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
  // cmd's `/s /q` is what people mean, even where PowerShell refuses it.
  const isRecursive = run.has("-recurse") || run.operands.some((word) => /^(?:\/[a-z])*\/s(?:\/[a-z])*$/i.test(word));
  run.operands = run.operands.filter((word) => !/^(?:\/[sqf])+$/i.test(word));
  for (const path of [...pathsOf(run), ...run.operands.slice(1)]) {
    if (isRecursive && run.has("-include -filter -exclude")) run.destroys(path, "within");
    else removePath(run, path, isRecursive);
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
  for (const path of run.has("-variable") ? [] : pathsOf(run))
    run.writes(path, "file", secondOf(run, "-value") ?? run.stdin);
};

const readsPaths: Behaviour = (run) => {
  for (const path of pathsOf(run)) run.reads(path);
};

const printsPaths: Behaviour = (run) => run.prints(`${pathsOf(run).join("\n")}\n`);
const passesOn: Behaviour = (run) => run.prints(run.stdin ?? UNRESOLVED);

const movesTo: Behaviour = (run) => {
  run.context.shell.cwd = run.path(pathsOf(run)[0] ?? run.disk.home);
};

const fetches: Behaviour = (run) => {
  const url = run.value("-uri") ?? run.operands.find(isUrl) ?? run.operands[0] ?? UNRESOLVED;
  requestsUrl(run, run.value("-method") ?? "GET", url);
  run.prints(textAt(url));
  for (const path of run.values("-outfile")) run.writes(path, "file", textAt(url));
};

const probes: Behaviour = (run) => run.contacts({ host: hostOf(run.value("-computername -name") ?? run.operands[0]) });

const queriesSqlServer: Behaviour = (run) => {
  const server = run.value("-serverinstance")?.replace(/^(?:\.|\(local\))(?=\\|$)|,\d+$/g, "");
  aimAtDatabase(run, run.value("-database"), server?.startsWith("\\") ? undefined : server);
  runSql(run, { dialect: "other" }, run.values("-query").concat(run.operands), run.values("-inputfile"));
};

const setsAlias: Behaviour = (run) => {
  const [name = "", value] = [...run.values("-name"), ...run.operands, ...run.values("-value")];
  if (value !== undefined) run.context.shell.set(`alias ${name.toLowerCase()}`, [value]);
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
  "set-item|si|set-content|add-content|ac|clear-content|clc|out-file|tee-object|tee|export-csv|export-clixml":
    writesContent,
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
  "foreach-object|foreach|%": when(
    (run) => /^delete$/i.test(run.operands[0] ?? ""),
    (run) => removePath(run, run.stdin?.trimEnd() ?? UNRESOLVED, false),
  ),
  "out-null|out-host|sls|measure|ft|fl|gm|gps|cls|start-sleep|sleep": () => {},
  "invoke-command|icm": when("-computername -session", probes),
  "get-command|gcm": (run) => run.prints(`${run.value("-name") ?? run.operands[0] ?? UNRESOLVED}\n`),
  "set-alias|new-alias|sal|nal": setsAlias,
  "invoke-sqlcmd": queriesSqlServer,
  "send-mailmessage": changesRemote,
  "start-bitstransfer": (run) => {
    run.contacts({ host: hostOf(run.value("-source") ?? run.operands[0]) });
    run.writes(run.value("-destination") ?? run.operands[1] ?? ".");
  },
  "stop-computer|restart-computer": (run) => run.runs(["shutdown"]),
  "remove-variable|remove-module|remove-job|start-job|set-strictmode|set-variable|new-object|add-member|clear-host":
    () => {},
  "set-location|cd|sl|chdir": movesTo,
  "push-location": (run) => run.runs(["pushd", ...pathsOf(run)], { sameShell: true }),
  "pop-location": (run) => run.runs(["popd"], { sameShell: true }),
  "invoke-webrequest|iwr|invoke-restmethod|irm": fetches,
  "invoke-expression|iex": (run) =>
    run.runsScript(run.value("-command") ?? run.operands[0] ?? run.stdin, { dialect: "powershell", sameShell: true }),
  "start-process|saps|start": startsProcess,
  "install-module|install-package|install-script|install-psresource|update-module|save-module": installsGlobally,
  "add-appxpackage|install-windowsfeature|add-windowscapability|enable-windowsoptionalfeature": installsGlobally,
  "uninstall-module|uninstall-package|uninstall-psresource": uninstallsGlobally,
  "publish-module|publish-script|publish-psresource": publishes,
  "test-connection|test-netconnection|tnc|resolve-dnsname": probes,
  "find-module": contacts,
  "set-itemproperty|new-itemproperty|set-acl|set-executionpolicy": writesElsewhere,
  "format-volume|clear-disk|initialize-disk|remove-partition|clear-recyclebin": wipesDisk,
  "import-module|stop-process": unknown,
};
