// What .NET's tools do.

import {
  adds,
  contacts,
  destroysRemote,
  installs,
  installsGlobally,
  publishes,
  reads,
  uninstalls,
  uninstallsGlobally,
  when,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { namesDependencies } from "../table/packages.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { namedBy } from "../table/services.ts";
import { testsWith } from "../table/test-runs.ts";
import { buildsInto, cleans, handsTo, runsProject } from "../table/tools.ts";

const nuget: Program = {
  valueOptions: "-k --api-key -ApiKey",
  hostOption: "-s --source -Source",
  optionStyle: "words",
  prepare: namedBy(""),
  subcommands: {
    push: publishes,
    delete: destroysRemote,
    "install|restore|update": installs,
    "search|list": contacts,
    "list source|why|verify": reads,
    "add source|remove source|update source|enable source|disable source|config|sources": writesElsewhere,
    locals: when("-c --clear -clear", uninstallsGlobally),
    "pack|spec": writesHere,
  },
};

const dotnetTest = testsWith({
  name: "dotnet test",
  operands: "paths",
  filters: "--filter=",
  idle: "-t --list-tests",
  folders: "--project= --solution=",
  others: `-c= --configuration= -f= --framework= -l= --logger= -v= --verbosity= -r= --runtime= -s= --settings= -o=
    --output= --results-directory= --collect=`,
});

/** `dotnet add [PROJECT] package NAME` */
const namesPackage: Behaviour = (run) =>
  namesDependencies(run, run.operands.slice(run.operands.indexOf("package") + 1));

const dotnet: Program = {
  valueOptions: "-c --configuration -f --framework -o --output -r --runtime --project --filter -v --verbosity --logger",
  optionStyle: "words",
  subcommands: {
    "test|vstest": dotnetTest,
    // `dotnet publish` only gathers an application into a folder.
    "build|publish|pack|msbuild|new": buildsInto("-o --output"),
    clean: cleans("."),
    format: when("--verify-no-changes", reads, writesHere),
    "run|watch|exec": runsProject,
    "restore|package update|tool restore": installs,
    "package add": adds,
    add: when((run) => run.operands.includes("package"), [installs, namesPackage], writesHere),
    "tool install|tool update": when("-g --global --tool-path", installsGlobally, installs),
    "workload install|workload update|workload restore|new install": installsGlobally,
    "tool uninstall": when("-g --global --tool-path", uninstallsGlobally, uninstalls),
    "workload uninstall|new uninstall": uninstallsGlobally,
    "remove|package remove|reference": writesHere,
    sln: when((run) => run.operands.includes("list"), reads, writesHere),
    "list|package list": when("--outdated --vulnerable --deprecated", contacts),
    "tool list|workload list|new list|sdk check|reference list": reads,
    "package search|tool search|new search": contacts,
    nuget,
    ef: handsTo("dotnet-ef"),
  },
};

const restoresPackages = (run: Invocation) => run.args.some((word) => /^[-/](?:r|restore|t:restore)$/i.test(word));

export const dotnetTools: Table = {
  dotnet,
  nuget,
  msbuild: { optionStyle: "words", does: when(restoresPackages, installs, writesHere) },
};
