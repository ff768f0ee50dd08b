// What the programs that only run another command do.

import { endsAll } from "../processes.ts";
import { loadsEnvFile } from "../queries/project-database.ts";
import { splitWords } from "../shell/quoting.ts";
import {
  installs,
  installsGlobally,
  inTurn,
  reads,
  runsWithEnv,
  unknown,
  when,
  wrapper,
  writesOperands,
  writesOption,
} from "../table/behaviours.ts";
import type { How } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { handsTo } from "../table/tools.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { printsVariables } from "./builtins.ts";

const DETACHED: How = { hidesStatus: true, hidesOutput: true, isBackground: true };

const runsOperands: Behaviour = (run) => runsWithEnv(run, run.operands);

/** Joins its operands and hands them to a shell. */
function runsLine(how: How = {}): Behaviour {
  return (run) => (run.operands.length > 0 ? run.runsScript(run.operands.join(" "), how) : run.reads());
}

const runsCommandOption: Behaviour = (run) => run.runsScript(run.value("-c --command") ?? run.stdin);

const env: Program = {
  valueOptions: "-u --unset -S --split-string -P -a --argv0",
  chdir: "-C --chdir",
  optionsEndAt: 0,
  does(run) {
    const split = run.value("-S --split-string");
    if (run.args.every((word) => word === "-0")) printsVariables(run);
    if (split === undefined) runsOperands(run);
    else run.runs(["env", ...splitWords(split), ...run.operands]);
  },
};

const sudo: Program = {
  valueOptions: "-u --user -g --group -h --host -p --prompt -C -r --role -t --type -T -U -R",
  chdir: "-D --chdir",
  dryRun: "-l --list -v --validate",
  optionsEndAt: 0,
  commandAt: 0,
  switches: "--preserve-env --login --shell --edit --non-interactive --set-home --stdin --askpass --background",
  does(run) {
    if (run.has("-e --edit")) writesOperands()(run);
    else if (!run.has("-s --shell -i --login") || run.operands.length > 1) runsOperands(run);
    else run.runsScript(run.operands[0] ?? run.stdin);
  },
};

const script: Program = {
  valueOptions: "-c --command",
  does(run) {
    const [log = "typescript"] = run.operands;
    run.writes(log);
    // BSD's takes the command after the log's name.
    if (run.has("-c --command")) run.runsScript(run.value("-c --command"), { hidesStatus: !run.has("-e --return") });
    else run.runs(run.args.slice(run.args.indexOf(log) + 1));
  },
};

const wsl: Program = {
  valueOptions: "-d --distribution -u --user --shell-type",
  chdir: "--cd",
  dryRun: "-l --list --status",
  optionsEndAt: 0,
  does(run) {
    if (run.has("--unregister")) run.destroys(UNRESOLVED);
    else if (run.has("--shutdown -t --terminate")) inTurn(unknown, endsAll)(run);
    else if (run.has("--install --update")) installsGlobally(run);
    else when("--import --export", unknown, runsOperands)(run);
  },
};

export const wrappers: Table = {
  "sudo|doas|pkexec|gsudo|run0": sudo,
  env,
  wsl,
  script,
  "su|runuser": {
    valueOptions: "-c --command -s --shell -u --user -g",
    does: when("-u --user", runsOperands, runsCommandOption),
  },
  "nohup|unbuffer|busybox|toybox|shx|winpty|chronic|cross-env|fakeroot|rlwrap|dbus-run-session": wrapper(),
  rtk: {
    optionsEndAt: 0,
    subcommands: { "test|err|proxy|summary": wrapper(), read: handsTo("cat") },
    otherwise: wrapper(),
  },
  "cross-env-shell": { optionsEndAt: 0, does: runsLine() },
  "nice|ionice": wrapper({ valueOptions: "-n --adjustment -c --class --classdata" }),
  stdbuf: wrapper({ valueOptions: "-i -o -e --input --output --error" }),
  caffeinate: wrapper({ valueOptions: "-t -w" }),
  "time|gtime": wrapper({ valueOptions: "-f --format -o --output", prepare: writesOption("-o --output") }),
  "strace|ltrace": wrapper({ valueOptions: "-e -o -p -s -P", prepare: writesOption("-o") }),
  "timeout|gtimeout": wrapper({ valueOptions: "-s --signal -k --kill-after", after: 1 }),
  "taskset|chrt|gosu|su-exec|chroot": wrapper({ after: 1 }),
  "xvfb-run": wrapper({ valueOptions: "-s --server-args -n -e -f" }),
  "dotenv|env-cmd": {
    ...wrapper({ valueOptions: "-e -f --file -v -c", prepare: loadsEnvFile("-e -f --file -c") }),
    // Python's program of this name wants `run` before the command.
    respell: (words) =>
      words.filter((word, at) => word !== "run" || at !== (/^(?:-f|--file)$/.test(words[0] ?? "") ? 2 : 0)),
  },
  "direnv|dotenvx|devbox": {
    subcommands: {
      run: wrapper({ valueOptions: "-f --env-file -p -c", prepare: loadsEnvFile("-f --env-file") }),
      exec: wrapper({ after: 1 }),
      "add|install": installs,
    },
  },
  "foreman|honcho|teller": {
    subcommands: { run: wrapper({ valueOptions: "-e --env", prepare: loadsEnvFile("-e --env") }) },
  },
  chamber: { subcommands: { exec: (run) => run.runs(run.operands.slice(run.dashesAt ?? 1)) } },
  envchain: wrapper({ after: 1 }),
  "spring|summon": wrapper(),
  sops: { subcommands: { "exec-env|exec-file": (run) => run.runsScript(run.operands[1]) } },
  nsenter: wrapper({ valueOptions: "-t --target -S -G" }),
  unshare: wrapper({ valueOptions: "-R -S -G", chdir: "-w --wd" }),
  "run-as": wrapper({ after: 1 }),
  setpriv: wrapper({ valueOptions: "--reuid --regid --groups --inh-caps --bounding-set" }),
  xcrun: wrapper({ valueOptions: "--sdk -sdk --toolchain", optionStyle: "words", dryRun: "-f --find" }),
  perf: { subcommands: { "stat|record|trace": wrapper({ valueOptions: "-e -o -r -F -p" }) } },
  "arch|valgrind|proxychains|proxychains4|torsocks|firejail|prlimit|eatmydata|numactl": wrapper({
    optionStyle: "words",
  }),
  "sandbox-exec": wrapper({ valueOptions: "-f -p -n -D" }),
  "systemd-run": wrapper({ valueOptions: "-u --unit -p --property -E", how: DETACHED }),
  "at|batch": when("-l -c", reads, (run) => run.runsScript(run.stdin, DETACHED)),
  setsid: wrapper({ how: { hidesStatus: true } }),
  flock: {
    valueOptions: "-w --timeout -E --conflict-exit-code -c --command",
    optionsEndAt: 1,
    does: when("-c --command", runsCommandOption, (run) => run.runs(run.operands.slice(1))),
  },
  watch: { valueOptions: "-n --interval -q --equexit", optionsEndAt: 0, does: runsLine({ hidesStatus: true }) },
  "entr|watchexec": wrapper({ valueOptions: "-e -w -i", how: { hidesStatus: true } }),
  hyperfine: {
    valueOptions: "-w --warmup -r --runs -p --prepare -n --export-json --export-markdown",
    does(run) {
      for (const code of [...run.values("-p --prepare"), ...run.operands]) run.runsScript(code, { hidesOutput: true });
    },
  },
  screen: wrapper({ valueOptions: "-S -t -c", how: DETACHED }),
  tmux: {
    valueOptions: "-L -S -t",
    subcommands: {
      "new|new-session|new-window|neww|split-window|splitw": {
        valueOptions: "-s -n -x -y -e",
        chdir: "-c",
        optionsEndAt: 0,
        does: runsLine(DETACHED),
      },
      "send|send-keys": (run) =>
        run.runsScript(run.operands.join(" ").replace(/(?:^| )(?:Enter|C-\w)\b/g, "\n"), DETACHED),
      "kill-server": [unknown, endsAll],
      "ls|list-sessions|list-windows|list-panes|capture-pane|has-session|display-message": reads,
    },
  },
};
