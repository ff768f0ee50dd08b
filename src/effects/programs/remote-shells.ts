// What ssh, and the tools that copy files between machines, do.

import { hostOf } from "../addresses.ts";
import {
  changesRemote,
  contacts,
  deletesRemote,
  destroysRemote,
  matching,
  reads,
  uploads,
  when,
  wrapper,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { alters, opensSession, runRemotely } from "../table/services.ts";
import { deletesStored, inBucket, onServer, transfers } from "../table/transfers.ts";
import { UNRESOLVED } from "../unresolved.ts";

const aimsAtOperand: Behaviour = (run) => {
  run.target.host = hostOf(run.operands[0]);
};

const logsIn: Behaviour = (run) => {
  const [address, ...command] = run.operands;
  // A forge's `git` account has no shell: logging in only tests the key.
  const onlyConnects = run.has("-N -O -W") || (command.length === 0 && address?.startsWith("git@"));
  if (address === undefined) run.reads();
  else if (onlyConnects) run.contacts();
  else runRemotely(run, command.join(" "));
};

const ssh: Program = {
  valueOptions: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w",
  dryRun: "-V -G -Q",
  optionsEndAt: 1,
  prepare: aimsAtOperand,
  does: logsIn,
};

const SFTP_COMMANDS: [RegExp, Behaviour][] = [
  [/^(?:put|mput|reput)$/, uploads],
  [/^(?:get|mget|reget)$/, writesHere],
  [/^(?:rm|rmdir|delete|mdelete)$/, deletesRemote],
  [/^(?:mkdir|rename|chmod|chown|chgrp|ln|symlink)$/, changesRemote],
  [/^(?:l?ls|l?cd|l?pwd|df|dir|bye|exit|quit|#.*|)$/, contacts],
];

const runsBatch: Behaviour = (run) => {
  const file = run.value("-b") ?? "-";
  const lines = ((file === "-" ? run.stdin : run.readFile(file)) ?? UNRESOLVED).split("\n");
  run.contacts();
  for (const name of new Set(lines.map((line) => line.trim().replace(/^[-@]/, "").split(" ", 1)[0] ?? ""))) {
    (matching(name, SFTP_COMMANDS) ?? opensSession)(run);
  }
};

const rsync: Program = {
  valueOptions: `-e --rsh --rsync-path -f --filter --exclude --include --exclude-from --include-from --files-from \
--port --chmod --chown --bwlimit --timeout --backup-dir --suffix --link-dest --compare-dest --copy-dest --partial-dir \
-T --temp-dir -B -M --log-file --password-file --max-size --min-size --max-delete --info --out-format \
--usermap --groupmap --contimeout --modify-window --compress-level --block-size --iconv`,
  dryRun: "-n --dry-run --list-only",
  does: transfers({
    locate: onServer,
    recurses: "-a --archive -r --recursive -d --dirs --files-from",
    mirrors: "--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded",
    moves: "--remove-source-files",
  }),
};

const rclone: Program = {
  valueOptions: `--config --exclude --include -f --filter --exclude-from --filter-from --files-from --transfers \
--checkers --bwlimit --min-age --max-age --min-size --max-size --max-depth --log-file --log-level --backup-dir --stats`,
  dryRun: "-n --dry-run",
  subcommands: {
    copy: transfers({ locate: inBucket, recurses: true }),
    copyto: transfers({ locate: inBucket }),
    "move|moveto": transfers({ locate: inBucket, recurses: true, moves: true }),
    "sync|bisync": transfers({ locate: inBucket, recurses: true, mirrors: true }),
    "delete|purge|cleanup|dedupe": deletesStored(true),
    "deletefile|rmdir|rmdirs": deletesStored(""),
    "mkdir|touch|rcat": alters,
    "ls|lsd|lsl|lsf|lsjson|tree|cat|size|about|check|md5sum|sha1sum": contacts,
    "listremotes|config show|config file|config dump": reads,
    config: writesElsewhere,
  },
};

const makesKey: Behaviour = (run) => {
  const folder = `${run.disk.home}/.ssh`;
  if (run.has("-R")) run.writes(run.value("-f") ?? `${folder}/known_hosts`);
  else if (run.has("-f")) run.writes(run.value("-f") ?? "");
  else run.writes(folder, "within");
};

export const remoteShells: Table = {
  "ssh|mosh": ssh,
  autossh: { ...ssh, valueOptions: `${ssh.valueOptions} -M` },
  sshpass: wrapper({ valueOptions: "-p -f -d -P" }),
  scp: { valueOptions: "-c -D -F -i -J -l -o -P -S -X", does: transfers({ locate: onServer, recurses: "-r" }) },
  "sftp|ftp": { valueOptions: "-B -b -c -D -F -i -J -l -o -P -R -S -s -X", prepare: aimsAtOperand, does: runsBatch },
  "pdsh|pssh|parallel-ssh|clush": {
    valueOptions: "-w -x -h -H -l -g -t -p",
    optionsEndAt: 0,
    does: (run) => runRemotely(run, run.operands.join(" ")),
  },
  lftp: opensSession,
  rsync,
  rclone,
  "ssh-copy-id": { valueOptions: "-i -p -o -F", dryRun: "-n", prepare: aimsAtOperand, does: changesRemote },
  "ssh-keyscan": { valueOptions: "-t -p -T -f", prepare: aimsAtOperand, does: contacts },
  "ssh-keygen": { valueOptions: "-f -t -b -C -N -P -R -F -E -m", does: when("-l -y -F -e -L -B", reads, makesKey) },
  "ssh-add|ssh-agent": reads,
  "restic|borg": {
    valueOptions: "-r --repo -p --password-file",
    dryRun: "-n --dry-run",
    subcommands: {
      "snapshots|ls|list|info|check|stats|diff|find": contacts,
      "backup|create|init": alters,
      "forget|prune|delete": destroysRemote,
    },
  },
};
