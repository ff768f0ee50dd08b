// What Maven, Gradle, sbt and the tools of the JDK and .NET do.
import { either } from "../../formats/patterns.ts";
import {
  adds,
  contacts,
  destroysRemote,
  fillsCache,
  installs,
  installsGlobally,
  inTurn,
  matching,
  publishes,
  pushes,
  reads,
  uninstalls,
  uninstallsGlobally,
  when,
  writesElsewhere,
  writesHere,
  writesOption,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { namesDependencies } from "../table/packages.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { namedBy } from "../table/services.ts";
import { testsWith } from "../table/test-runs.ts";
import { buildsInto, cleans, fixesWith, formatsUnless, handsTo, runsProject } from "../table/tools.ts";

type Goals = [name: RegExp, does: Behaviour][];

/** The migration tools' plugins take the same commands as the tools do. */
const MIGRATION_GOAL = /(?:^|:)(flyway|liquibase):?([a-z]+)$/i;

function runGoal(run: Invocation, name: string, goals: Goals): void {
  const [, tool, command = ""] = MIGRATION_GOAL.exec(name) ?? [];
  if (tool) run.runs([tool, command.replace(/^./, (first) => first.toLowerCase())]);
  else (matching(name, goals) ?? runsProject)(run);
}

/** Each operand is a goal, and does what the first pattern that it matches says. */
function runsGoals(output: string, goals: Goals): Behaviour {
  return (run) => {
    const names = run.operands.filter((name) => name !== "clean");
    // Cleaning before a build only makes room for it.
    if (names.length < run.operands.length) (names.length === 0 ? cleans(output) : writesHere)(run);
    else if (names.length === 0) run.reads();
    for (const name of new Set(names)) runGoal(run, name, goals);
  };
}

import { removesApp } from "./devices.ts";

const installsOwnPackage = inTurn(writesHere, (run) => run.installs(`${run.disk.home}/.m2/repository`));

const MAVEN_GOALS: Goals = [
  [/^(?:test|integration-test|surefire:test|failsafe:.*)$/, reads],
  [/^(?:validate|help:.*|dependency:(?:tree|list|analyze)|enforcer:enforce)$|:(?:check|validate)$/, reads],
  [/^(?:compile|test-compile|package|verify|site|(?:generate|process)-.*|versions:.*set)$/, writesHere],
  [/:(?:apply|format|report|javadoc|repackage)$/, writesHere],
  [/^install(?::.*)?$/, installsOwnPackage],
  [/^dependency:(?:get|resolve.*|go-offline|copy.*|sources)$|^versions:(?:use|update)-/, fillsCache],
  [/^dependency:purge-local-repository$/, uninstallsGlobally],
  [/^versions:display-/, contacts],
  [/^(?:deploy(?::.*)?|site[-:]deploy|release:(?:perform|prepare)|jib:build|nexus-staging:.*)$/, publishes],
  [/:(?:deploy(?:-file)?|publish|push)$/, publishes],
  [/^scm:(?:checkin|tag)$/, pushes],
  [/:build-image$/, when((run) => run.args.some((word) => word.endsWith("publish=true")), publishes, writesHere)],
  [/^(?:wrapper:wrapper|archetype:generate)$/, writesHere],
];

const GRADLE_UPLOAD = either(
  /publish\w*|uploadArchives|jib|artifactoryPublish|closeAndRelease\w*|dockerPush\w*|appDistributionUpload\w*/,
);
const GRADLE_TASKS: Goals = [
  [/(?:^|:)publish\w*ToMavenLocal$/, installsOwnPackage],
  [new RegExp(`(?:^|:)${GRADLE_UPLOAD}$`), publishes],
  [/(?:^|:)uninstall(?:All|\w*Debug|\w*Release)$/, removesApp],
  [/(?:^|:)(?:tasks|help|projects|properties|dependencies|dependencyInsight|buildEnvironment)$/, reads],
  [
    /(?:^|:)(?:build|assemble\w*|bundle\w*|compile\w*|jar|war|javadoc|init|wrapper|installDist|generate\w*)$/,
    writesHere,
  ],
  [/(?:^|:)classes$|(?:Classes|Jar|Apply|Format|Report)$/, writesHere],
  [/(?:^|:)(?:test\w*|check\w*|lint\w*|detekt)$|(?:Test|Check)$/, reads],
  [/:clean$/, cleans(".")],
];

const runsSbtTests = testsWith({ name: "sbt test", operands: "goals" });

const SBT_TASKS: Goals = [
  [/^test$/, runsSbtTests],
  [/^\+?(?:\w+\/)*(?:test\w*|scalafmtCheck\w*)(?: |$)/, reads],
  [/^\+?(?:\w+\/)*(?:compile|package|assembly|doc|scalafmt\w*)$/, writesHere],
  [/^\+?(?:\w+\/)*publish(?:Local|M2)$/, installsOwnPackage],
  [/^\+?(?:\w+\/)*(?:publish\w*|ci-release|release)$/, publishes],
  [/^update$/, installs],
];

const mavenTests = when(
  (run) => run.operands.some((goal) => /^(?:test|surefire:test|integration-test|package|verify|install)$/.test(goal)),
  testsWith({
    name: "Maven",
    language: "jvm",
    operands: "goals",
    optionStyle: "words",
    variables: "MAVEN_ARGS MAVEN_OPTS JAVA_TOOL_OPTIONS",
    skips: "-DskipTests -Dmaven.test.skip -Dmaven.test.skip.exec",
    patterns: "-Dtest= -Dit.test=",
    exclusions: "-DexcludedGroups= -Dsurefire.excludes= -Dsurefire.excludesFile= -DskipITs",
    filters: "-Dgroups= -Dsurefire.includes= -Dsurefire.includesFile= -rf= --resume-from=",
    folders: "-f= --file=",
    packages: "-pl= --projects=",
  }),
  [],
);

/** `-D name` and `--define name` are `-Dname`. */
function withJoinedProperties(words: string[]): string[] {
  return words.length === 0
    ? []
    : words
        .join("\0")
        .replace(/(?<=^|\0)(?:-D\0|--define[\0=])/g, "-D")
        .split("\0");
}

const gradleTests = when(
  (run) =>
    run.operands.some((task) => /(?:^|:)(?:test|check|build|(?!compile|assemble)\w+Test)$/.test(task)) &&
    !run.values("-x --exclude-task").some((task) => /^:?(?:test|check)$/.test(task)),
  testsWith({
    name: "Gradle",
    language: "jvm",
    operands: "goals",
    patterns: "--tests=",
    idle: "--test-dry-run -t --continuous help",
    others: "-x= --exclude-task= -p= --project-dir= -D= -P=",
  }),
  [],
);

const nuget: Program = {
  valueOptions: "-k --api-key -ApiKey",
  hostOption: "-s --source -Source",
  optionStyle: "words",
  prepare: namedBy(""),
  subcommands: {
    push: when(
      (run) => /^[./]/.test(run.value("-s --source -Source") ?? ""),
      writesOption("-s --source -Source", "within"),
      publishes,
    ),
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
  names: "--filter=",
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
    publish: [
      buildsInto("-o --output"),
      when((run) => run.args.some((word) => /:ContainerRegistry=./.test(word)), publishes, []),
    ],
    "build|pack|msbuild|new": buildsInto("-o --output"),
    "dev-certs": when("--check -c", reads, writesElsewhere),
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

export const jvmAndDotnetTools: Table = {
  "mvn|mvnw|mvnd": {
    valueOptions: "-f --file -pl --projects -P --activate-profiles -s --settings -T --threads -D -rf -l",
    optionStyle: "words",
    dryRun: "-v --version -DdryRun",
    respell: withJoinedProperties,
    does: [runsGoals("target", MAVEN_GOALS), mavenTests],
  },
  "gradle|gradlew": {
    valueOptions:
      "-x --exclude-task --tests -b -c -D -P --console --configuration --dependency --gradle-version --args --task",
    chdir: "-p --project-dir",
    dryRun: "-m --dry-run -v --version --status",
    does: [
      runsGoals("build", GRADLE_TASKS),
      gradleTests,
      when("--refresh-dependencies", contacts, []),
      when("--write-locks", writesHere, []),
    ],
  },
  sbt: { optionStyle: "words", does: runsGoals("target", SBT_TASKS) },
  "javac|kotlinc|scalac|javadoc": { valueOptions: "-d", optionStyle: "words", does: buildsInto("-d") },
  java: { optionStyle: "words", optionsEndAt: 0, dryRun: "-version --version", does: runsProject },
  jar: when((run) => /^-?t|^--list/.test(run.args[0] ?? ""), reads, writesHere),
  "javap|jstack|jdeps|checkstyle|detekt": reads,
  ktlint: fixesWith("-F --format"),
  "google-java-format": fixesWith("-i -r --replace"),
  scalafmt: formatsUnless("--check --test --list --stdout", "-c --config"),

  dotnet,
  nuget,
  dnx: [fillsCache, runsProject],
  msbuild: { optionStyle: "words", does: when(restoresPackages, installs, writesHere) },
};
