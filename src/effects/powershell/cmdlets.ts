// What PowerShell's cmdlets and their aliases do. Names and parameters are in lower case.

import { hostOf, isUrl } from "../addresses.ts";
import { ENVIRONMENT, SECRET_WORD, searchReveals, secretsIn, secretsReached, secretVariable } from "../credentials.ts";
import type { Effect } from "../effect.ts";
import { childOf, parentOf } from "../paths.ts";
import { narrowedTo, processesNamed, processesOnPorts } from "../processes.ts";
import { copies, makesFolders, moves, removePath } from "../programs/files.ts";
import { printsFilesIn } from "../programs/finders.ts";
import { methodFor, requestsUrl, textAt } from "../programs/network.ts";
import { wipesDisk } from "../programs/windows.ts";
import { aimAtDatabase, runSql } from "../queries/client.ts";
import { expandGlob } from "../shell/globs.ts";
import { splitWords } from "../shell/quoting.ts";
import {
  changesRemote,
  contacts,
  installsGlobally,
  inTurn,
  publishes,
  reads,
  uninstallsGlobally,
  unknown,
  when,
  writesElsewhere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { type Behaviour, entryNamed, type Table } from "../table/program.ts";
import { sends, shows } from "../table/secrets.ts";
import { aimsHere, alters, namedBy, wipes } from "../table/services.ts";
import { originsOf, SOME_FILE, someFileNamed, splitName, UNRESOLVED } from "../unresolved.ts";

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

/** The drive `env:` holds the environment's variables. */
const showsEnvironment: Behaviour = (run) => {
  const name = /^env:[\\/]?(.*)/i.exec(run.value(PATH) ?? run.operands[0] ?? "")?.[1];
  if (name === "" || name === "*") run.printsFrom([{ tag: "secret", resource: ENVIRONMENT }]);
  else if (name !== undefined && SECRET_WORD.test(name)) run.prints(secretVariable(name));
};

const showsItems = inTurn(showsEnvironment, (run) => run.printsFrom(secretsIn(run, pathsOf(run))));

const listsItems: Behaviour = (run) => {
  const names = run.values(run.has("-filter") ? "-filter" : "-include").flatMap((list) => list.split("\n"));
  const folders = run.operands.length > 0 || run.has(PATH) ? pathsOf(run) : ["."];
  printsFilesIn(run, folders, names.length > 0 ? names.map(someFileNamed) : undefined);
};

const MAX_LISTINGS = 8;

const searches: Behaviour = (run) => {
  const search = {
    patterns: run.has("-pattern") ? run.values("-pattern") : run.operands.splice(0, 1),
    showsMore: run.has("-context -notmatch"),
  };
  const aimedAt = [...secretsIn(run, pathsOf(run)), ...originsOf(run.stdin, "secret")];
  run.printsFrom(originsOf(run.stdin, "kill").map((found) => narrowedTo(found, search.patterns[0])));
  if (run.has("-quiet")) return;
  run.printsFrom(aimedAt.filter((secret) => searchReveals(run, secret, search)));
  // Files that are piped in are searched, not their names.
  for (const line of run.stdin?.trim().split("\n", MAX_LISTINGS) ?? []) {
    const { word, name = "*" } = splitName(line);
    if (!word.endsWith(SOME_FILE)) continue;
    run.printsFrom(secretsReached(run, word.slice(0, -1) || ".", { ...search, include: [name], ignoresCase: true }));
  }
};

const mayPrintSecret = when("-asplaintext", (run) => run.printsFrom([{ tag: "secret", resource: "a vault" }]), []);

function processesOf(run: Invocation, otherwise: Effect[]): Effect[] {
  const names = [...run.values("-name -processname"), ...run.operands.flatMap((word) => word.split("\n"))];
  return names.length > 0 ? names.map(processesNamed) : otherwise;
}

const stopsProcesses: Behaviour = (run) => {
  const given = [run.stdin, ...run.operands, ...run.values("-id -inputobject")].flatMap((text) =>
    originsOf(text, "kill"),
  );
  run.unknown();
  for (const effect of [...given, ...run.values("-name -processname").map(processesNamed)]) run.add(effect);
};

const printsPaths: Behaviour = (run) => run.prints(`${pathsOf(run).join("\n")}\n`);
const passesOn: Behaviour = (run) => run.prints(run.stdin ?? UNRESOLVED);

const movesTo: Behaviour = (run) => {
  run.context.shell.cwd = run.path(pathsOf(run)[0] ?? run.disk.home);
};

const fetches: Behaviour = (run) => {
  const url = run.value("-uri") ?? run.operands.find(isUrl) ?? run.operands[0] ?? UNRESOLVED;
  requestsUrl(run, methodFor(run.value("-method") ?? "GET", url, run.values("-body")), url);
  run.target.host = hostOf(url);
  sends(run, run.values("-infile"), run.values("-body"));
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

const CMDLETS: Table = {
  "remove-item|rm|ri|del|erase|rd|rmdir": removes,
  "copy-item|cp|cpi|copy": transfers(copies),
  "move-item|mv|mi|move": transfers(moves),
  "rename-item|ren|rni": renames,
  "new-item|ni|mkdir|md": creates,
  "set-item|si|set-content|add-content|ac|clear-content|clc|out-file|tee-object|tee|export-csv|export-clixml":
    writesContent,
  "expand-archive": (run) => run.writes(secondOf(run, "-destinationpath") ?? ".", "within"),
  "compress-archive": (run) => run.writes(secondOf(run, "-destinationpath") ?? UNRESOLVED),
  "get-content|gc|cat|type|import-csv|format-hex": inTurn(readsPaths, showsItems),
  "test-path|get-filehash": readsPaths,
  "select-string|sls": searches,
  "convertfrom-json|convertto-json|convertfrom-stringdata|format-list|format-table|ft|fl|out-host": (run) =>
    shows(run, []),
  "write-host": (run) => run.prints(`${run.operands.join(" ")}\n`),
  "get-secret": mayPrintSecret,
  "get-azkeyvaultsecret": inTurn(contacts, mayPrintSecret),
  "get-process|gps|ps": (run) => run.printsFrom(run.has("-id") ? [] : processesOf(run, [processesNamed(undefined)])),
  "get-ciminstance|gcim|get-wmiobject|gwmi": (run) => {
    if (/win32_process\b/i.test(run.step.text) && !/ProcessId ?=/i.test(run.value("-filter") ?? "")) {
      run.printsFrom([processesNamed(undefined)]);
    }
  },
  "invoke-cimmethod|invoke-wmimethod": when((run) => /\bterminate\b/i.test(run.step.text), stopsProcesses, unknown),
  "remove-ciminstance|remove-wmiobject": stopsProcesses,
  "get-nettcpconnection": (run) => run.printsFrom(processesOnPorts(run.values("-localport"))),
  "stop-process|spps|kill": stopsProcesses,
  "get-item|gi|resolve-path|rvpa|convert-path": inTurn(printsPaths, showsEnvironment),
  "get-childitem|gci|ls|dir": inTurn(listsItems, showsEnvironment),
  "join-path": (run) =>
    run.prints(`${[...run.values(PATH), ...run.operands, ...run.values("-childpath")].join("/")}\n`),
  "get-location|gl|pwd": (run) => run.prints(`${run.cwd ?? UNRESOLVED}\n`),
  "write-output|echo|write": (run) => run.prints(`${run.operands.join("\n")}\n`),
  "where-object|where|?|sort-object|sort|select-object|select|out-string": passesOn,
  "foreach-object|foreach|%": when(
    (run) => /^delete$/i.test(run.operands[0] ?? ""),
    (run) => removePath(run, run.stdin?.trimEnd() ?? UNRESOLVED, false),
  ),
  "out-null|measure|gm|cls|start-sleep|sleep": () => {},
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
  "import-module": unknown,
};

/** By PowerShell's rules for verbs, these change nothing. */
const READING =
  /^(?:get|test|select|measure|compare|format|convertto|convertfrom|resolve|split|group|find|show|write|wait|read)$/;
const CHANGING = /^(?:new|set|add|update|start|stop|restart|enable|disable|register|rename|write|publish)$/;

/** The prefixes of Azure, AWS, Microsoft Graph and Active Directory. */
const CLOUD_NOUN = /^(?:az|s3|ec2|rds|ddb|iam|cfn|eks|ecs|ecr|sqs|sns|mg|ad(?:user|group|computer|object))/;
const MACHINE_NOUN =
  /^(?:service|scheduledtask|local(?:user|group)\w*|netfirewallrule|vm\w*|itemproperty|appxpackage|smbshare|website)$/;

/** A cmdlet that is not listed goes by its verb and by the module that its noun belongs to. */
function cmdletByVerb(name: string): Behaviour | undefined {
  const [, verb = "", noun = ""] = /^(\w+)-(\w+)$/.exec(name) ?? [];
  const isCloud = CLOUD_NOUN.test(noun);
  const isRemoval = /^(?:remove|unregister)$/.test(verb);
  if (isCloud && (isRemoval || CHANGING.test(verb))) return inTurn(namedBy("-name", 1), isRemoval ? wipes : alters);
  if (READING.test(verb)) return isCloud ? contacts : reads;
  if (!MACHINE_NOUN.test(noun)) return undefined;
  if (isRemoval) return inTurn(aimsHere, removes);
  return CHANGING.test(verb) ? inTurn(aimsHere, alters) : undefined;
}

/** PowerShell takes the dashes of word processors for hyphens. */
const DASH = /^[\u2013-\u2015]/;

/** A shortened name stands for the first one that starts with it. */
const SWITCHES = "-recurse -force -whatif -append -file -directory -confirm -wait";
const WITH_VALUE = `-path -literalpath -filepath -destination -destinationpath -value -name -newname -itemtype -type
  -filter -include -exclude -encoding -erroraction -ea -uri -method -outfile -infile -body -form -headers -contenttype
  -timeoutsec -argumentlist -workingdirectory -childpath -inputobject -pattern -target -command -depth -computername
  -windowstyle -verb -variable -session -port -query -serverinstance -database -inputfile -username -password
  -credential -source -id -localport -processname`;

function fullName(given: string): { name: string; takesValue: boolean } {
  const [switches, others] = [SWITCHES.split(" "), WITH_VALUE.split(/\s+/)];
  const all = [...switches, ...others];
  const name = all.find((each) => each === given) ?? all.find((each) => each.startsWith(given)) ?? given;
  // `rm -rf` is what people mean, even where PowerShell refuses it.
  return { name: /^-(?:rf|fr)$/.test(name) ? "-recurse" : name, takesValue: others.includes(name) };
}

/** A list that is given by position stays one operand, with an item on each line. */
function bind(run: Invocation, words: string[][]): void {
  for (let at = 0; at < words.length; at++) {
    const [first = "", ...more] = words[at] ?? [];
    const [, given, attached] = /^(-[a-z?]\w*)(?::(.*))?$/is.exec(first.replace(DASH, "-")) ?? [];
    if (given === undefined) {
      run.operands.push([first, ...more].join("\n"));
      continue;
    }
    const { name, takesValue } = fullName(given.toLowerCase());
    const values = attached ? [attached, ...more] : takesValue ? (words[++at] ?? []) : [undefined];
    run.addOptions(values.map((value) => ({ name, value })));
  }
}

/** Says whether the name is that of a cmdlet or an alias. Parameters ignore letter case and may be cut short. */
export function runCmdlet(run: Invocation, command: string, words: string[][]): boolean {
  const name = command.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, "");
  // In Windows PowerShell these are aliases, and elsewhere programs.
  const isWebAlias =
    /^(?:curl|wget)$/.test(name) && words.some(([word]) => /^-(?:uri|outfile|method)$/i.test(word ?? ""));
  const isContentAlias = name === "sc" && words.some(([word]) => /^-|\./.test(word ?? ""));
  const entry = entryNamed(CMDLETS, isWebAlias ? "iwr" : isContentAlias ? "set-content" : name);
  const does = entry ?? cmdletByVerb(name);
  if (does === undefined) return false;
  bind(run, words);
  if (entry !== undefined) Object.assign(run.step, { program: name, operation: name });
  if (typeof does === "function" && !run.has("-whatif -?")) does(run);
  if (run.step.effects.length === 0) run.reads();
  return true;
}
