// What the tools that manage this machine's services, processes, accounts and disks do.

import { hostOf, isUrl } from "../addresses.ts";
import { endsAll, listsProcesses, processesNamed, processesOnPorts } from "../processes.ts";
import { inTurn, reads, unknown, when, writesOperands, writesOption } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { alters, namedBy, overwrites, removes, THIS_MACHINE, wipes } from "../table/services.ts";
import { hasOperands } from "../table/tools.ts";
import { originsOf } from "../unresolved.ts";

/** A tool that changes this machine's own state. Its operands name what it acts on. */
function local(program: Program | Behaviour, valueOptions = ""): Program {
  const own = typeof program === "function" ? { does: program } : program;
  return { host: THIS_MACHINE, prepare: namedBy("", 2), valueOptions, ...own };
}

/** Reads, unless one of these words is among its arguments. */
function byWords(...cases: [words: RegExp, does: Behaviour][]): Program {
  return local((run) => {
    const [, does = reads] = cases.find(([words]) => run.args.some((word) => words.test(word))) ?? [];
    does(run);
  });
}

/** Stopping a process changes no file, and what is lost with it cannot be told. On a server it is a change there. */
const signals: Behaviour = (run) => {
  if (run.context.elsewhere?.kind === "remote") alters(run);
  else run.unknown();
};

const onlyProbes = ({ args }: Invocation) =>
  /^(?:-0|-[lL]|--list|--help|-[sn] 0|--signal[ =]0)(?: |$)/.test(args.join(" "));

/** Process -1 is every process of the user, and process 1 is the system. */
const killsAll = ({ args }: Invocation) => args.at(-1) === "1" || (args.length > 1 && args.at(-1) === "-1");

/** Signals that ask a process to reload or to go on. */
const HARMLESS_SIGNAL = /^-?(?:SIG)?(?:HUP|USR[12]|CONT|WINCH|INFO)$/;

/** A number, a job or a pid file names a process that the caller knows. A name or a search takes whatever it finds. */
const endsProcesses: Behaviour = (run) => {
  const { args, step } = run;
  if (args.some((word) => HARMLESS_SIGNAL.test(word))) return;
  const found = args.flatMap((word) => originsOf(word, "kill"));
  if (step.program === "kill") found.push(...(killsAll(run) ? [processesNamed(undefined)] : []));
  else if (step.program === "taskkill") {
    found.push(...args.filter((_, at) => /^[-/]+(?:im|fi)$/i.test(args[at - 1] ?? "")).map(processesNamed));
  } else if (!args.some((word) => /^(?:-[PFg]|--(?:parent|pidfile|pgroup))(?:$|=|\d)/.test(word))) {
    const names = args.filter((word, at) => !/^-|^\d+$/.test(word) && !/^-(?:[us]|-signal)$/.test(args[at - 1] ?? ""));
    const isByUser = names.length === 0 && args.includes("-u");
    found.push(...(isByUser ? [undefined] : names).map(processesNamed));
  }
  for (const effect of found) run.add(effect);
};

const freesPorts: Behaviour = (run) => {
  const found = processesOnPorts(run.operands);
  for (const effect of found.length > 0 ? found : [processesNamed(run.operands[0])]) run.add(effect);
};

const quitsApps: Behaviour = (run) => {
  for (const script of run.values("-e")) {
    if (/\bquit\b/.test(script)) run.add(processesNamed(/\bapp(?:lication)? "([^"]*)"/.exec(script)?.[1]));
  }
};

const SERVICE_VERBS: Table = {
  "status|show|cat|list|ls|logs|log|tail|describe|info|print|jlist|monit|is-active|is-enabled|is-failed": reads,
  "list-units|list-unit-files|list-timers|list-sockets|list-dependencies|list-jobs|is-system-running": reads,
  "start|stop|restart|reload|try-restart|reload-or-restart|kill|enable|disable|mask|unmask|daemon-reload": alters,
  "edit|isolate|set-default|reset-failed|load|unload|bootstrap|bootout|kickstart|save|update|reread": alters,
  "delete|remove|flush": removes,
  "reboot|poweroff|halt|kexec": overwrites,
};

const crontab: Behaviour = (run) => {
  run.target.resource = "crontab";
  if (run.has("-l")) run.reads();
  else (run.has("-r") ? wipes : alters)(run);
};

/** Formatting or repartitioning loses what the device, or the image file, held. */
const erases: Behaviour = (run) => {
  const devices = run.operands.filter((word) => word.startsWith("/dev/"));
  for (const word of devices.length > 0 ? devices : run.operands.slice(-1)) run.destroys(word, "file");
  if (!hasOperands(run)) run.reads();
};

const parted: Behaviour = (run) => {
  const changes = run.operands.some((word) => /^(?:mklabel|mktable|mkpart|rm|resizepart|set)$/.test(word));
  if (changes) erases(run);
  else (run.has("-l --list") || run.operands.includes("print") ? reads : unknown)(run);
};

const opens: Behaviour = (run) => {
  if (run.has("-a -b")) run.unknown();
  for (const word of run.operands) {
    if (isUrl(word)) run.contacts({ host: hostOf(word) });
    else run.reads(word);
  }
};

export const system: Table = {
  "open|xdg-open": { valueOptions: "-a -b", does: opens },
  "systemctl|launchctl|supervisorctl": local({ subcommands: SERVICE_VERBS, hostOption: "-H --host" }),
  pm2: local({
    subcommands: { ...SERVICE_VERBS, "kill|stop all": [alters, endsAll], "delete all": [removes, endsAll] },
  }),
  "service|rc-service": byWords([/^(?:start|stop|restart|reload|force-reload)$/, alters]),
  "pg_ctl|pg_ctlcluster|apachectl": byWords([/^(?:start|stop|restart|reload|graceful|promote|initdb)$/, alters]),
  nginx: local(when("-t -T -v -V", reads, alters)),
  journalctl: local(when("--vacuum-time --vacuum-size --vacuum-files", wipes)),
  crontab: local(crontab, "-u"),
  "shutdown|reboot|poweroff|halt": local({ dryRun: "-k --show", does: when("-c", alters, overwrites) }),
  "init|telinit": byWords([/^[06]$/, overwrites], [/^[1-5]$/, alters]),
  "kill|pkill|killall|taskkill|tskill|fkill|skill": local({
    optionStyle: "none",
    does: when(onlyProbes, reads, [when(killsAll, overwrites, signals), endsProcesses]),
  }),
  "kill-port|killport|kill-port-process": local(inTurn(signals, freesPorts)),
  killall5: local(inTurn(signals, endsAll)),
  loginctl: byWords([/^(?:terminate|kill)-/, inTurn(signals, endsAll)]),
  osascript: { valueOptions: "-e -l", does: [unknown, quitsApps] },
  "nvidia-smi": [reads, when("--query-compute-apps", listsProcesses, [])],
  tccutil: byWords([/^reset$/, wipes]),
  renice: local(signals),
  fuser: local(when("-k --kill", [signals, freesPorts], [reads, listsProcesses]), "-n"),
  "dmesg|vmstat|iostat|vm_stat|lsblk|blkid|findmnt|lsusb|lspci|lsmod|last|system_profiler|mdfind": reads,
  sysctl: byWords([/^-[wp]$|^--system$|^[\w./-]+=/, alters]),
  "modprobe|rmmod|insmod|swapon|swapoff|umount|losetup": local(when(hasOperands, alters, when("-a", alters))),
  mount: local(
    when((run) => hasOperands(run) || run.has("-a"), alters),
    "-t -o",
  ),
  "useradd|adduser|usermod|groupadd|groupmod|passwd|chpasswd|chsh|update-ca-certificates": local(
    alters,
    "-p -g -G -s -d -c -u",
  ),
  "visudo|ldconfig": local(when("-c -p", reads, alters)),
  "userdel|deluser|groupdel": local(when("-r --remove --remove-home", wipes, removes)),
  "update-alternatives": local(when("--install --set --config --remove --auto", alters)),
  security: byWords([/^delete-keychain/, wipes], [/^delete-/, removes], [/^(?:add-|import$|create-|set-)/, alters]),
  gpg: local(
    when(
      "--delete-secret-keys --delete-secret-key --delete-secret-and-public-keys",
      wipes,
      when("-o --output", writesOption("-o --output"), unknown),
    ),
    "-o --output",
  ),
  defaults: byWords([/^delete$/, removes], [/^(?:write|import)$/, alters]),
  "reg|sc|schtasks|net|netsh": byWords(
    [/^\/*delete$/i, removes],
    [/^\/*(?:add|import|create|change|config|set|reset|start|stop|run)$/i, alters],
  ),
  "vssadmin|wbadmin|wmic|bcdedit": byWords(
    [/^terminate$/i, inTurn(alters, endsAll)],
    [/^\/*delete$/i, when((run) => /^process$/i.test(run.args[0] ?? ""), [alters, endsAll], wipes)],
    [/^\/*(?:create|set|call|resize|start|import)$/i, alters],
  ),
  // setx cuts a value off at 1,024 characters, and most PATHs are longer.
  setx: local(when((run) => run.operands.some((word) => /^path$/i.test(word)), overwrites, alters)),
  "iptables|ip6tables": byWords(
    [/^(?:-F|--flush|-X)$/, wipes],
    [/^(?:-[ADINPR]|--(?:append|delete|insert|policy))$/, alters],
  ),
  "ufw|nft": byWords(
    [/^(?:reset|flush)$/, wipes],
    [/^(?:allow|deny|reject|limit|enable|disable|add|insert|delete|default)$/, alters],
  ),
  "ip|ifconfig|route": byWords(
    [/^(?:show|list|get)$/, reads],
    [/^(?:add|del|delete|set|flush|replace|change|up|down)$/, alters],
  ),

  "mkfs.ext|mke2fs": { dryRun: "-n", does: erases },
  "mkfs|mkfs.xfs|mkfs.btrfs|mkfs.vfat|mkfs.fat|mkfs.exfat|mkfs.ntfs|mkfs.f2fs|mkfs.msdos": erases,
  "mkdosfs|mkntfs|newfs|newfs_apfs|newfs_hfs|mkswap|blkdiscard": erases,
  wipefs: { dryRun: "-n --no-act", does: when("-a --all -o --offset", erases) },
  "fdisk|sfdisk|gdisk|cfdisk": when("-l --list -d --dump -J --json -s", reads, erases),
  sgdisk: when("-Z -z --zap-all --zap -o --clear -d --delete -n --new", erases),
  parted,
  badblocks: when("-w", erases),
  hdparm: when("--security-erase --security-erase-enhanced --trim-sector-ranges --write-sector", erases),
  nvme: byWords([/^(?:format|sanitize|delete-ns|write-zeroes)$/, wipes]),
  dmsetup: byWords(
    [/^(?:remove|remove_all|wipe_table|clear)$/, wipes],
    [/^(?:create|load|reload|suspend|resume)$/, alters],
  ),
  tmutil: byWords(
    [/^(?:delete|deletelocalsnapshots|thinlocalsnapshots)$/, wipes],
    [/^(?:enable|disable|startbackup)$/, alters],
  ),
  "fsck|e2fsck|resize2fs|tune2fs|xfs_repair": { dryRun: "-n -N -l", does: writesOperands() },
  diskutil: byWords(
    [/^(?:erase|secureErase|zeroDisk|randomDisk|partitionDisk|reformat|delete)/i, wipes],
    [/^(?:(?:un)?mount|eject|rename|repair)/i, alters],
  ),
  cryptsetup: byWords(
    [/^(?:luksFormat|luksErase|erase|luksKillSlot)$/, wipes],
    [/^(?:open|close|luks(?:Open|Close|AddKey))$/, alters],
  ),
  "zfs|zpool": {
    ...byWords(
      [/^(?:destroy|rollback|labelclear)$/, wipes],
      [/^(?:create|snapshot|set|add|import|export|receive)$/, alters],
    ),
    dryRun: "-n",
  },
  btrfs: byWords([/^(?:delete|remove)$/, wipes], [/^(?:create|snapshot|add|resize|start)$/, alters]),
  mdadm: byWords(
    [/^(?:--zero-superblock|--create|-C)$/, wipes],
    [/^--(?:stop|add|remove|fail|grow|assemble)$/, alters],
  ),
  "lvremove|vgremove|pvremove|lvreduce|pvcreate": local({ dryRun: "-t --test", does: wipes }),
  "lvcreate|vgcreate|lvextend|vgextend": local({ dryRun: "-t --test", does: alters }),
  "lvs|vgs|pvs|lvdisplay|vgdisplay|pvdisplay|smartctl": reads,
};
