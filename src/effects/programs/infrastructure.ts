// What the tools that build infrastructure from code do.
import {
  changesRemote,
  contacts,
  deletesRemote,
  destroysRemote,
  fillsCache,
  installs,
  publishes,
  reads,
  unknown,
  when,
  writesHere,
  writesOperands,
  writesOption,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { namedBy, overwrites, runRemotely, signsIn, THIS_MACHINE } from "../table/services.ts";
import { runsProject } from "../table/tools.ts";

const onlyChecksFormat = (run: Invocation) =>
  run.has("-check --check") || run.value("-write") === "false" || run.operands[0] === "-";

const formats = when(onlyChecksFormat, reads, writesOperands());

const TERRAFORM: Table = {
  "init|get": installs,
  "validate|graph|providers|console|metadata|workspace list|workspace show": reads,
  "fmt|hclfmt": formats,
  plan: [contacts, writesOption("-out")],
  "show|output|state list|state show|state pull": contacts,
  apply: when("-destroy --destroy", destroysRemote, when("-refresh-only", changesRemote, publishes)),
  "destroy|workspace delete": destroysRemote,
  "import|refresh|taint|untaint|force-unlock|test|state mv|state replace-provider|workspace new": changesRemote,
  "state rm": deletesRemote,
  "state push": overwrites,
  "workspace select|providers lock": writesHere,
  "login|logout": signsIn,
};

const terraform: Program = {
  valueOptions: "-var -var-file -target -out -state -backend-config",
  optionStyle: "words",
  dryRun: "-h",
  chdir: "-chdir --working-dir --terragrunt-working-dir",
  // Terragrunt repeats a command in each module.
  subcommands: { ...TERRAFORM, "run-all|run": { subcommands: TERRAFORM } },
};

const pulumi: Program = {
  chdir: "-C --cwd",
  resourceOption: "-s --stack",
  dryRun: "--preview-only -h",
  subcommands: {
    "up|update|watch": publishes,
    "destroy|down|dn|stack rm": destroysRemote,
    "preview|pre|whoami|about|logs|stack|config": contacts,
    "refresh|import|cancel|stack init|stack rename|state": changesRemote,
    "state delete": deletesRemote,
    "stack import": overwrites,
    "config set|config rm|stack select": writesHere,
    "new|install": installs,
    "plugin install": fillsCache,
    "login|logout": signsIn,
  },
};

const STACK = "--profile --region -s --stage --stack-name --config-env";

/** CDK, SAM, Serverless and SST deploy stacks with much the same words. */
const stacks: Program = {
  valueOptions: `${STACK} -a --app -c --context --require-approval -t --template -f --function`,
  prepare: namedBy(STACK),
  subcommands: {
    "deploy|watch|sync|rollback|publish": publishes,
    "destroy|remove|delete": destroysRemote,
    "bootstrap|import|invoke|remote invoke|secret set": changesRemote,
    "diff|plan|drift|info|logs|metrics|deploy list": contacts,
    "synth|synthesize|build|package|init": writesHere,
    "list|ls|doctor|validate|print|context": reads,
    "local|invoke local|offline|dev": runsProject,
  },
};

const ANSIBLE: Program = {
  valueOptions: `-i --inventory -l --limit -e --extra-vars -u --user -t --tags --skip-tags -m --module-name -a --args \
-f --forks -c --connection --private-key --become-user --vault-password-file`,
  dryRun: "--syntax-check --list-hosts --list-tasks --list-tags",
  prepare: namedBy("-i --inventory -l --limit"),
};

/** Without a module, Ansible runs its arguments as a command on each host. */
const runsModule: Behaviour = (run) => {
  const module = (run.value("-m --module-name") ?? "command").replace(/^ansible\.builtin\./, "");
  const args = run.value("-a --args");
  if (run.operands[0] === "localhost") run.target.host = THIS_MACHINE;
  if (run.has("-C --check") || /^(?:ping|setup|gather_facts|debug|stat|slurp|find)$/.test(module)) run.contacts();
  else if (/^(?:command|shell|raw)$/.test(module)) runRemotely(run, args);
  else if (/\bstate=absent\b/.test(args ?? "")) run.deletesRemote();
  else run.changesRemote();
};

export const infrastructure: Table = {
  "terraform|tofu|terragrunt": terraform,
  pulumi,
  "cdk|aws-cdk|cdktf|sam|serverless|sls|sst": stacks,
  ansible: { ...ANSIBLE, does: runsModule },
  "ansible-playbook": { ...ANSIBLE, does: when("-C --check", contacts, [changesRemote, unknown]) },
  "ansible-galaxy": {
    subcommands: {
      "install|role install|collection install": fillsCache,
      "list|role list|collection list": reads,
      "collection publish": publishes,
    },
  },
  "ansible-vault": {
    valueOptions: "--vault-password-file --vault-id",
    subcommands: { "view|encrypt_string": reads, "encrypt|decrypt|edit|create|rekey": writesOperands() },
  },
  "ansible-inventory|ansible-doc": reads,
  packer: {
    optionStyle: "words",
    subcommands: { build: changesRemote, init: fillsCache, "validate|inspect": reads, fmt: formats },
  },
};
