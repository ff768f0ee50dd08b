// The ways in which common programs let one subcommand or option be spelt. The first of each group is the usual one.
import { memoize } from "../formats/memoize.ts";

const FORCE = "--force -f";
const PACKAGE_OPTIONS = "--global -g, --save-dev --dev -D, --save-exact --exact -E, --yes -y";
const PIP_OPTIONS = "--upgrade -U, --editable -e, --requirement -r, --index-url -i";

const SUBCOMMANDS: Record<string, string> = {
  git: "add stage",
  npm: "install i add in, uninstall remove rm un r, run run-script, test t, exec x, update up upgrade, view info show",
  pnpm: "install i, remove rm uninstall un, run run-script, test t, update up upgrade, list ls",
  bun: "install i, add a, remove rm",
  cargo: "build b, check c, test t, run r, remove rm",
  gh: "create new, list ls",
  brew: "uninstall remove rm",
  kubectl: [
    "pod pods po, namespace namespaces ns, deployment deployments deploy, service services svc",
    "secret secrets, configmap configmaps cm, node nodes no",
  ].join(", "),
  helm: "uninstall delete del un",
};

/** By program, or by program and subcommand. `+` joins the options that one stands for. */
const OPTIONS: Record<string, string> = {
  "git add": `--all -A, --update -u, --patch -p, --interactive -i, ${FORCE}`,
  "git branch": `--delete -d, --delete+--force -D, --move -m, --move+--force -M, --copy -c, --all -a, ${FORCE}`,
  "git checkout": `--patch -p, ${FORCE}`,
  "git clean": `--exclude -e, ${FORCE}`,
  "git commit": "--no-verify -n, --all -a, --message -m, --file -F, --signoff -s, --gpg-sign -S, --edit -e, --patch -p",
  "git merge": "--message -m, --strategy -s, --strategy-option -X",
  "git pull": `--rebase -r, ${FORCE}`,
  "git push": `--set-upstream -u, --delete -d, ${FORCE}`,
  "git rebase": "--interactive -i, --exec -x",
  "git restore": "--staged -S, --worktree -W, --source -s",
  "git rm": FORCE,
  "git stash": "--include-untracked -u, --all -a, --message -m",
  "git switch": "--create -c, --force-create -C, --detach -d, --discard-changes --force -f",
  "git tag": `--delete -d, --annotate -a, --message -m, ${FORCE}`,
  "git worktree": FORCE,
  gh: "--repo -R",
  "gh api": "--method -X, --field -F, --raw-field -f",
  "gh pr create": "--draft -d, --base -B, --head -H, --title -t, --body -b, --fill -f",
  "gh pr merge": "--squash -s, --merge -m, --rebase -r, --delete-branch -d",
  "gh pr review": "--approve -a, --request-changes -r, --comment -c",
  rm: `--recursive -r -R, --dir -d, ${FORCE}`,
  cp: `--recursive -r -R, ${FORCE}`,
  mv: FORCE,
  chmod: "--recursive -R",
  chown: "--recursive -R",
  grep: "--recursive -r -R, --ignore-case -i",
  sed: "--in-place -i",
  curl: "--insecure -k, --request -X, --data -d, --output -o, --location -L, --upload-file -T",
  npm: `${PACKAGE_OPTIONS}, --workspace -w, ${FORCE}`,
  pnpm: `${PACKAGE_OPTIONS}, --recursive -r, --filter -F`,
  yarn: PACKAGE_OPTIONS,
  bun: PACKAGE_OPTIONS,
  npx: "--yes -y, --package -p",
  pip: PIP_OPTIONS,
  "uv pip": PIP_OPTIONS,
  cargo: "--release -r, --package -p, --features -F",
  tsc: "--build -b, --project -p, --watch -w",
  jest: "--updateSnapshot -u",
  vitest: "--update -u",
  pytest: "--exitfirst -x, --numprocesses -n",
  prettier: "--write -w, --check -c",
  docker: "--volume -v, --env -e, --publish -p, --detach -d",
  "docker rm": FORCE,
  "docker rmi": FORCE,
  "docker system prune": `--all -a, ${FORCE}`,
  "docker compose down": "--volumes -v",
  kubectl: "--namespace -n, --filename -f, --all-namespaces -A, --selector -l",
  helm: "--namespace -n, --values -f",
};

/** Each spelling in a list of groups, with the usual one of its group. */
const usualIn = memoize((groups) => {
  const entries = groups.split(", ").flatMap((group) => {
    const [usual = "", ...others] = group.split(" ");
    return [usual, ...others].map((spelling) => [spelling, usual] as const);
  });
  return new Map(entries);
});

const groupsOf = (table: Record<string, string>, key: string) => (Object.hasOwn(table, key) && table[key]) || "";

/** Options of the subcommand come before those of the program. */
const optionsOf = memoize((operation) => {
  const keys = operation.split(" ").map((_, at, words) => words.slice(0, at + 1).join(" "));
  return usualIn(keys.map((key) => groupsOf(OPTIONS, key)).join(", "));
});

/** Only `gh` and `kubectl` have other spellings for their second word. */
export function usualSubcommand(program: string, words: string[]): string[] {
  const usual = usualIn(groupsOf(SUBCOMMANDS, program));
  const place = program === "gh" || program === "kubectl" ? 1 : 0;
  return words.map((word, at) => (at === place && usual.get(word)) || word);
}

export function usualOption(operation: string, name: string): string {
  return optionsOf(operation).get(name) ?? name;
}

export function isKnownOption(operation: string, name: string): boolean {
  return optionsOf(operation).has(name);
}
