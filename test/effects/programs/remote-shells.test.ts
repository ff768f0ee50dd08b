// What ssh, and the tools that copy files between machines, do.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

expectGroups({
  reads: [
    "ssh -V",
    "ssh -G web",
    "rsync -avn --delete a/ web:b",
    "rclone sync a s3:b --dry-run",
    "ssh-keygen -lf key.pub",
    "ssh-add -l",
    "ssh-copy-id -n web",
  ],
  writes: ["rsync -a src/ /tmp/copy", "ssh-keygen -t ed25519 -f key -N ''"],
  destroys: ["rsync -a --delete src/ out/", "rclone purge out"],
  contacts: [
    "ssh -i key -p 2222 me@web 'ls -la /srv | grep rm'",
    "ssh web -t docker ps",
    "ssh -T git@github.com",
    "ssh -fNL 5432:db:5432 web",
    "ssh web systemctl status nginx",
    "ssh web curl localhost/health",
    "rsync web:logs/",
    "echo ls | sftp web",
    "rclone ls s3:a",
    "ssh-keyscan web",
    "restic snapshots",
  ],
  downloads: ["scp web:/var/log/a.log .", "rsync -az -e 'ssh -p 2' web:logs/ logs", "rclone copy s3:a out"],
  changesRemote: [
    "ssh web 'npm install'",
    "ssh web 'docker compose up -d'",
    "ssh web sudo systemctl restart nginx",
    "ssh web pkill node",
    "ssh web curl -X POST localhost/reload",
    "sshpass -p x ssh web touch a",
    "ssh-copy-id web",
    "restic backup .",
  ],
  publishes: [
    "scp -P 2222 -r dist me@web:/srv",
    "rsync -az dist/ web:/srv",
    "echo 'put a' | sftp -b - web",
    "rclone copy a s3:b",
  ],
  deletesRemote: ["ssh web rm /tmp/a", "rclone deletefile s3:a/b"],
  destroysRemote: [
    "pdsh -w web1,web2 rm -r /srv",
    "ssh web 'rm -rf /srv'",
    "ssh web <<'EOF'\ncd /srv\nrm -rf data\nEOF",
    "ssh db \"psql -c 'drop table users'\"",
    "rclone purge s3:a",
    "restic forget --keep-last 1",
  ],
  unknownRemote: ["ssh web", "ssh web ./run.sh", "sftp web"],
});

expectEffects([
  ["rsync -a --delete dist/ me@web.example.com:/srv", { effects: ["destructive web.example.com"] }],
  ["scp web:/var/log/a.log logs/", { effects: ["write logs/a.log"] }],
  ['scp dist.tgz "$SERVER:/srv"', { has: ["publish"] }],
]);
