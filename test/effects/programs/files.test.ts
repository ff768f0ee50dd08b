// File, text and archive tools.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

const reads = { only: ["read"] };
const writes = (...paths) => ({ only: ["write"], effects: paths.map((path) => `write ${path}`) });

expectEffects(
  [
    ["rm -f a", { only: ["write", "delete"], effects: ["delete a", "write a"] }],
    ["rm -- -r", { only: ["write", "delete"] }],
    ["rm lib -fR", { effects: ["destructive lib/**"] }],
    ["rm --rec lib", { has: ["destructive"] }],
    ["rm --help", reads],
    ["rmdir empty", { only: ["write", "delete"] }],
    ["shred -u key", { has: ["delete", "destructive"] }],
    ["dd if=/dev/zero of=/dev/nvme0n1", { has: ["destructive"] }],
    ["dd if=a of=/dev/null", reads],
    ["cp a src", writes("src/a")],
    ["cp -t out a b", writes("out/a", "out/b")],
    ["cp -r src copy", writes("copy/**")],
    ["cp -a src/. out", writes("out/*")],
    ["mkdir out && cp a out", writes("out/a")],
    ["mv src lib", writes("src/**", "lib/**")],
    ["mv a b", writes("a", "b")],
    ["ln -s /etc/hosts link", writes("link")],
    ["install -m 755 tool bin/", writes("bin/tool")],
    ["chmod -x a", writes("a")],
    ["chown -R me src", writes("src/**")],
    ["touch -d yesterday a", writes("a")],
    ["truncate -s 0 log", writes("log")],
    ["mkdir -p src", reads],

    ["sed -Ei s/a/b/ a b", writes("a", "b")],
    ["sed -i '' -e s/a/b/ a", writes("a")],
    ["sed -i.safe s/a/b/ a", writes("a")],
    ["sed --in-place=.bak s/a/b/ a", writes("a")],
    ["sed -n '/x/w out' a", writes("out")],
    ["sed -n 's/-i/w x/p' a", reads],
    ["perl -0pi.bak -e 's/a/b/g' a", writes("a")],
    ["awk -i inplace 1 a", writes("a")],
    ["awk '{ print $1 > \"out\" }' a", writes("out")],
    ["awk '$1 > 3 { print \"a > b | sh\", ($2 > 1) }' a", reads],
    ["awk '/print|x/ || $0 ~ /print.*>/ { n = n / 2 }' a", reads],
    ["echo x | tee -a a b", writes("a", "b")],
    ["sort -o a a", writes("a")],
    ["yq -i .a=1 a.yml", writes("a.yml")],
    ["grep -e -i -o .env", { only: ["read"], effects: ["read .env"] }],
    ["patch -p1 <<'EOF'\n--- a/old\n+++ /dev/null\n--- a/x\n+++ b/x\nEOF", { effects: ["delete old", "write x"] }],
    ["patch --dry-run -p1 < fix.diff", reads],

    ["tar czf out.tgz src", writes("out.tgz")],
    ["tar -xf a.tgz -C out", writes("out/*")],
    ["tar tf a.tgz", reads],
    ["gunzip a.gz", writes("a")],
    ["gzip -c a", reads],
    ["unzip a.zip -d out", writes("out/*")],
    ["unzip -l a.zip", reads],
    ["./scripts/install a b", { only: ["unknown"] }],
  ],
  { "src/a.ts": "" },
);

expectGroups({
  destroys: [
    "ls | parallel rm",
    "rm logs/*",
    "rm -f .* *",
    "cat stale.txt | xargs rm",
    "gio trash --empty",
    "tar xf a.tar --to-command 'rm -r lib'",
    "sed '2e rm -r lib' a",
    "vim '+!rm -r lib' +q",
  ],
  deletes: ["rm *.log", "rm '*'", "rm logs/\\*", "echo a | xargs rm", "gio trash a"],
  overwrites: ["chmod -R 777 /etc", "chown -R me /"],
  writes: ["unrar x a.rar", "chmod -R 755 /srv/app", "chmod 755 /usr"],
  reads: ["sed '\\,see here,d' a", "zip -sf site.zip"],
});
