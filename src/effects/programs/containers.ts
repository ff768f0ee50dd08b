// What Docker, Compose and their kin do. Containers, images and volumes are this machine's unless the engine is remote.

import { hostOf, isLoopback } from "../addresses.ts";
import { ENVIRONMENT, isSecretVariable } from "../credentials.ts";
import { baseName, foldersUpFrom } from "../paths.ts";
import { endsAll, processesNamed } from "../processes.ts";
import { quoteWords } from "../shell/quoting.ts";
import { settingsIn } from "../table/arguments.ts";
import { contacts, publishes, reads, when, wrapper, writesOption } from "../table/behaviours.ts";
import type { How, Invocation } from "../table/invocation.ts";
import { type Behaviour, entryNamed, type Program, type Table } from "../table/program.ts";
import { shows } from "../table/secrets.ts";
import {
  aimsHere,
  alters,
  namedBy,
  nameResource,
  removes,
  runRemotely,
  signsIn,
  THIS_MACHINE,
  wipes,
} from "../table/services.ts";
import { originsOf, resolvedOrNull, UNRESOLVED } from "../unresolved.ts";

const MAX_MOUNTS = 64;
const LOCAL_CONTEXT = /^(?:default|desktop-linux|colima|orbstack|rancher-desktop|rootless)$/;

function aimsAtEngine(run: Invocation): void {
  const address = run.value("-H --host --url") ?? run.variable("DOCKER_HOST") ?? "unix:";
  const context = run.value("-c --context --connection") ?? run.variable("DOCKER_CONTEXT") ?? "default";
  if (!LOCAL_CONTEXT.test(context)) run.target.host = null;
  else run.target.host = /^(?:unix|npipe):/.test(address) ? THIS_MACHINE : hostOf(address);
}

/** An image's name starts with its registry, unless that is Docker Hub. */
function registryOf(image = "") {
  const [first = "", rest] = image.split("/", 2);
  const isNamed = first.startsWith(UNRESOLVED) || (rest !== undefined && /[.:]|^localhost$/.test(first));
  return { host: isNamed ? hostOf(image) : "docker.io", resource: resolvedOrNull(image || undefined) };
}

function aimsAtRegistry(run: Invocation): void {
  run.target = { host: hostOf(run.operands[0] ?? "docker.io") };
}

const asksRegistry: Behaviour = (run) => run.contacts(registryOf(run.operands[0]));
const pushesImage: Behaviour = (run) => run.deploys(registryOf(run.operands.at(-1)));

const builds: Behaviour = (run) => {
  const outputs = run.values("-o --output");
  const images = run.values("-t --tag");
  run.target.resource = resolvedOrNull(images[0]);
  alters(run);
  if (run.has("--push") || outputs.some((output) => /type=registry|push=true/.test(output))) {
    for (const image of images.length > 0 ? images : [UNRESOLVED]) run.deploys(registryOf(image));
  }
};

/** The folders here that the container may write to, by their paths in it. */
function mountsOf(run: Invocation): Record<string, string | null> {
  const volumes = run.values("-v --volume").map((volume) => volume.split(/(?<!^[A-Za-z]):/));
  const binds = run.values("--mount").map((mount) => {
    const field = (names: string) => new RegExp(`(?:^|,)(?:${names})=([^,]*)`).exec(mount)?.[1];
    return [field("source|src"), field("target|destination|dst"), /,(?:readonly|ro)\b/.test(mount) ? "ro" : ""];
  });
  const writable = [...volumes, ...binds].flatMap(([here = "", inside, mode = ""]) => {
    const isFolder = /[/\\.\uFFFF]/.test(here);
    return isFolder && inside && !/\bro\b/.test(mode) ? [[inside.replace(/(?<=.)\/$/, ""), run.path(here)]] : [];
  });
  if (writable.length > MAX_MOUNTS) run.unknown();
  return Object.fromEntries(writable.slice(0, MAX_MOUNTS));
}

/** For `docker exec`: the folder whose Compose file has this container as a service that mounts the project's files. */
function composeFolderOf(run: Invocation, container: string | null): string | undefined {
  if (container === null || run.cwd === null || !/^\w+ (?:container )?exec$/.test(run.step.operation ?? "")) return;
  const isContainer = (service: string) => {
    const name = /^[\w.-]+/.exec(service.trim())?.[0];
    const given = /container_name: *["']?([\w.-]+)/.exec(service)?.[1];
    // Compose names a container PROJECT-SERVICE-1.
    const bare = container.replace(/[-_]\d+$/, "");
    return given ? given === container : ["-", "_"].some((mark) => `${mark}${bare}`.endsWith(`${mark}${name}`));
  };
  const mountsCode = (service: string) =>
    /(?:- |source: )["']?(?:\.|\$\{?PWD\}?)(?:\/[\w-]*)?\/?(?::|["']?$)/m.test(service);
  return foldersUpFrom(run.cwd).find((folder) =>
    COMPOSE_FILES.flatMap((file) => run.readFile(`${folder}/${file}`)?.split(/^(?= {2}[\w.-]+:\s*$)/m) ?? []).some(
      (service) => isContainer(service) && mountsCode(service),
    ),
  );
}

/** Images that start a tool, so that the words after the image are its arguments. */
const TOOL_IMAGE =
  /^(terraform|kubectl|helm|curl|git|rclone|flyway|liquibase|hadolint|shellcheck|aws)(?:-cli)?(?:$|[:@])/;

function runsInContainer(run: Invocation, words: string[]): void {
  const { host = null, resource = null } = run.target;
  const how: How = {
    elsewhere: isLoopback(host)
      ? { kind: "container", resource, mounts: mountsOf(run), composedIn: composeFolderOf(run, resource) }
      : { kind: "remote", host, resource },
    cwd: run.value("-w --workdir"),
    env: settingsIn(run.values("-e --env")),
    ...(run.has("-d --detach") && { isBackground: true, hidesOutput: true }),
  };
  run.contacts();
  if (words.length === 0 || words[0]?.startsWith("-")) run.unknown();
  else run.runs(words, how);
}

const namesContainer: Behaviour = (run) => nameResource(run, [run.value("--name") ?? run.operands[0]]);

const EXEC_OPTIONS = "-e --env --env-file -u --user -w --workdir --detach-keys --index";

const exec: Program = {
  valueOptions: EXEC_OPTIONS,
  optionsEndAt: 0,
  prepare: namesContainer,
  does: (run) => runsInContainer(run, run.operands.slice(run.operands[1] === "--" ? 2 : 1)),
};

const starts: Program = {
  valueOptions: `${EXEC_OPTIONS} -v --volume --volumes-from --mount --tmpfs -p --publish --expose --name --entrypoint \
--network --net --network-alias --add-host --dns --ip --link -h --hostname --platform --pull --restart -l --label -a \
-m --memory --memory-swap -c --cpu-shares --cpus --cpuset-cpus --gpus --shm-size --ulimit --pids-limit --device \
--cap-add --cap-drop --security-opt --sysctl --group-add --userns --pid --ipc --uts --cgroupns --runtime --cidfile \
--log-driver --log-opt --stop-signal --stop-timeout --health-cmd --health-interval --health-retries --health-timeout \
--health-start-period --pod --annotation --cgroup-parent --cpu-period --cpu-quota --dns-option --dns-search --ip6 \
--mac-address --memory-reservation --oom-score-adj --storage-opt --volume-driver --label-file --env-from-file \
--attach --blkio-weight --blkio-weight-device --cpu-count --cpu-percent --cpu-rt-period --cpu-rt-runtime --cpuset-mems \
--device-cgroup-rule --device-read-bps --device-read-iops --device-write-bps --device-write-iops --domainname \
--health-start-interval --io-maxbandwidth --io-maxiops --isolation --link-local-ip --memory-swappiness`,
  switches: "--rm --detach --init --interactive --tty --privileged --read-only --publish-all --build --service-ports",
  optionsEndAt: 0,
  commandAt: 1,
  prepare: namesContainer,
  does(run) {
    const [image = "", ...words] = run.operands;
    const entry = run.value("--entrypoint") ?? TOOL_IMAGE.exec(baseName(image))?.[1];
    if (!run.has("--rm") || run.has("-d --detach")) alters(run);
    if (run.value("--pull") === "always") asksRegistry(run);
    runsInContainer(run, entry ? [entry, ...words] : words);
  },
};

const copies: Behaviour = (run) => {
  const [, destination = "-"] = run.operands;
  if (/^[^/\\:]{2,}:/.test(destination)) alters(run);
  else if (destination === "-") run.contacts();
  else run.writes(destination, run.isFolder(destination) ? "within" : "file");
};

/** `docker rm $(docker ps -aq)` takes whatever there is. */
function isSweeping(run: Invocation): boolean {
  const isListing =
    /[(`]\w{1,9} (?:ps|images|\w{1,9} ls)\b/.test(run.step.text) || run.step.parent?.program === "xargs";
  return isListing || run.has("-a --all");
}

const listsContainers: Behaviour = (run) => {
  if (run.has("-q --quiet") && !run.has("-f --filter")) run.printsFrom([processesNamed(undefined)]);
};

const stopsContainers: Behaviour = (run) => {
  if (run.has("-a --all") || run.operands.some((word) => originsOf(word, "kill").length > 0)) endsAll(run);
};

const removesNamed = when("-v --volumes", wipes, when(isSweeping, wipes, removes));

/** A container's whole record holds its environment. A name with a tag or a registry is an image's. */
const showsRecord: Behaviour = (run) => {
  const isWhole = /^json$|\bjson \.(?:Config)? ?\}|\{ ?\.Config ?\}/.test(run.value("-f --format") ?? "json");
  const isContainer =
    /^\w+ (?:container )?inspect$/.test(run.step.operation ?? "") &&
    (run.value("--type") ?? "container") === "container";
  if (isWhole && isContainer && run.operands.some((word) => !/[:/]/.test(word))) {
    run.printsFrom([{ tag: "secret", resource: ENVIRONMENT }]);
  }
};

const CONTAINER_VERBS: Table = {
  "ps|ls": [contacts, listsContainers],
  inspect: { valueOptions: "-f --format --type", does: [contacts, showsRecord] },
  "list|images|logs|top|stats|port|diff|history|events|wait|info|df|du|version": contacts,
  "stop|kill": [alters, stopsContainers],
  "start|restart|pause|unpause|create|rename|update|tag|commit|load|import|connect|disconnect": alters,
  "rm|remove": [removesNamed, when("-f --force", stopsContainers, [])],
  rmi: removesNamed,
  prune: wipes,
  run: starts,
  exec,
  cp: copies,
  "build|bake": { valueOptions: "-t --tag -o --output -f --file --build-arg --target --platform", does: builds },
  pull: [alters, asksRegistry],
  push: pushesImage,
  "save|export": { valueOptions: "-o --output", does: [contacts, writesOption("-o --output")] },
};

/** Reads the options before the subcommand apart, since the same letters mean other things after it. */
function afterOptions(globals: Program, subcommands: Table, prepare?: Behaviour): Program {
  const program: Program = { subcommands, ...(prepare && { prepare }) };
  const does: Behaviour = (run) => {
    // An option that is not listed may have taken a value, which then stands where the subcommand should.
    const [first = "", second = ""] = run.operands;
    const isValue = /^--[^=]+$/.test(run.args.at(-run.operands.length - 1) ?? "") && !entryNamed(subcommands, first);
    run.continuesAs(program, run.operands.slice(isValue && entryNamed(subcommands, second) ? 1 : 0));
  };
  return { ...globals, optionsEndAt: 0, does };
}

const COMPOSE_OPTIONS =
  "-f --file -p --project-name --project-directory --profile --env-file --progress --parallel --ansi";

const COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];

/** `compose config` prints the project's file with the values of `.env` filled in. */
const showsSettings: Behaviour = (run) => {
  if (run.options.some(({ name }) => name !== "--format") || run.disk.kind(run.path(".env") ?? "") !== "file") return;
  const text = COMPOSE_FILES.map((file) => run.readFile(file)).find(Boolean) ?? "env_file";
  if (text.includes("env_file") || text.match(/(?<=\$\{?)\w+/g)?.some(isSecretVariable)) shows(run, [".env"]);
};

/** Images are named in the project's file, so the registry cannot be told. */
const COMPOSE_VERBS: Table = {
  ...CONTAINER_VERBS,
  "ps|ls": contacts,
  "up|watch|scale": alters,
  "config|convert": { valueOptions: "-o --output", does: [contacts, writesOption("-o --output"), showsSettings] },
  down: when("-v --volumes --rmi", wipes, removes),
  build: [alters, when("--push", (run) => run.deploys({ host: null }), [])],
  pull: [alters, (run) => run.contacts({ host: null })],
  "push|publish": (run) => run.deploys({ host: null }),
};

function compose(prepare?: Behaviour): Program {
  const aims: Behaviour = (run) => {
    prepare?.(run);
    run.target.resource = resolvedOrNull(run.value("-p --project-name") ?? run.value("-f --file"));
  };
  return afterOptions({ valueOptions: COMPOSE_OPTIONS, prepare: aims }, COMPOSE_VERBS);
}

const docker = afterOptions(
  {
    valueOptions: "-H --host -c --context --config -l --log-level --url --connection --tlscacert --tlscert --tlskey",
    prepare: aimsAtEngine,
  },
  {
    ...CONTAINER_VERBS,
    "container|image|network|system|builder|buildx|pod": {
      subcommands: { ...CONTAINER_VERBS, "use|migrate": alters, reset: wipes },
    },
    volume: { subcommands: { ...CONTAINER_VERBS, "rm|remove": wipes } },
    "plugin push|trust sign": pushesImage,
    "plugin install|plugin upgrade": [alters, asksRegistry],
    "buildx imagetools create": {
      valueOptions: "-t --tag",
      does: (run) => run.deploys(registryOf(run.value("-t --tag"))),
    },
    "context|machine|service|stack|secret|config|node|swarm|plugin": {
      subcommands: {
        ...CONTAINER_VERBS,
        "show|services": contacts,
        "use|init|scale|deploy|join|leave|enable|disable": alters,
      },
    },
    compose: compose(),
    "search|manifest inspect|buildx imagetools inspect": asksRegistry,
    "manifest push": pushesImage,
    "login|logout": { valueOptions: "-u --username -p --password", prepare: aimsAtRegistry, does: signsIn },
  },
  namedBy(""),
);

const wordsAfterDashes = (run: Invocation) => run.operands.slice(run.dashesAt ?? 1);

/** Sail, DDEV and Lando start the project's containers, and hand any other command to the one that has its files. */
const runsInProjectContainer: Behaviour = (run) => {
  const [name = "", ...args] = run.operands;
  aimsHere(run);
  if (/^(?:up|down|start|stop|restart|ps|logs|build)$/.test(name)) run.runs(["docker", "compose", name, ...args]);
  else if (/^(?:delete|destroy|import-db|db-import)$/.test(name)) wipes(run);
  else if (/^(?:art|a)$/.test(name)) run.runs(["artisan", ...args]);
  else if (/^(?:test|tinker)$/.test(name)) run.runs(["artisan", name, ...args]);
  else if (/^(?:exec|run|bin)$/.test(name)) run.runsScript(args.length === 1 ? args[0] : quoteWords(args));
  else if (name === "") run.reads();
  else run.runs(run.operands);
};

const MACHINE_VERBS: Table = {
  "start|stop|restart|pause|create|load|image load|addons enable|addons disable": alters,
  "delete|destroy|purge|undefine|unregistervm|vol-delete|vol-wipe|pool-delete": wipes,
  "status|list|ls|get|ip|logs|docker-env|profile list|addons list|cluster list": reads,
};

export const containers: Table = {
  "docker|podman|nerdctl|finch|buildah|crictl": docker,
  "docker-compose|podman-compose": compose(aimsAtEngine),
  // These show the project's own files, so what runs in them acts here.
  devcontainer: { subcommands: { exec: wrapper({ valueOptions: "--workspace-folder --config --remote-env" }) } },
  "sail|ddev|lando": { optionsEndAt: 0, does: runsInProjectContainer },
  distrobox: { subcommands: { enter: (run) => run.runs(wordsAfterDashes(run)) } },
  "skopeo|crane|oras": {
    subcommands: {
      "inspect|list-tags|ls|manifest|digest|config": contacts,
      "copy|cp|push|sync|tag": publishes,
      delete: wipes,
    },
  },
  "kind|k3d|minikube|colima|limactl|vagrant|multipass|lxc|incus|virsh|orb|orbctl|tart|prlctl|vboxmanage": {
    host: THIS_MACHINE,
    valueOptions: "-p --profile --name",
    prepare: namedBy("-p --profile --name"),
    subcommands: {
      ...MACHINE_VERBS,
      "up|halt|reload": alters,
      kubectl: (run) => run.runs(["kubectl", "--context", "minikube"].concat(run.operands)),
      ssh: {
        valueOptions: "-c --command",
        does: (run) => runRemotely(run, run.value("-c --command") ?? wordsAfterDashes(run).join(" ")),
      },
      exec: (run) => runRemotely(run, wordsAfterDashes(run)),
      cluster: { subcommands: MACHINE_VERBS },
    },
  },
};
