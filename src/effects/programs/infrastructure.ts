// What kubectl, Helm, Terraform and the other tools that build infrastructure from code do.

import { inOrder } from "../../formats/patterns.ts";
import { hostOf } from "../addresses.ts";
import {
  changesRemote,
  contacts,
  deletesRemote,
  destroysRemote,
  downloads,
  fillsCache,
  installs,
  installsGlobally,
  publishes,
  reads,
  uninstallsGlobally,
  unknown,
  when,
  wrapper,
  writesElsewhere,
  writesHere,
  writesOperands,
  writesOption,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import {
  alters,
  deploys,
  namedBy,
  nameResource,
  opensSession,
  overwrites,
  redeploys,
  removes,
  runRemotely,
  signsIn,
  THIS_MACHINE,
  wipes,
} from "../table/services.ts";
import { cleans, handsTo, runsProject } from "../table/tools.ts";
import { onServer, transfers } from "../table/transfers.ts";
import { byVerb } from "../table/verbs.ts";

const onlyChecksFormat = (run: Invocation) =>
  run.has("-check --check") || run.value("-write") === "false" || run.operands[0] === "-";

const formats = when(onlyChecksFormat, reads, writesOperands());

const TERRAFORM: Table = {
  "init|get": installs,
  "validate|graph|providers|console|metadata|workspace list|workspace show": reads,
  "fmt|hclfmt": formats,
  plan: [contacts, writesOption("-out -generate-config-out")],
  "show|output|state list|state show|state pull": contacts,
  apply: when("-destroy --destroy", destroysRemote, when("-refresh-only", changesRemote, publishes)),
  "destroy|workspace delete": destroysRemote,
  "import|refresh|taint|untaint|force-unlock|test|state mv|state replace-provider|workspace new": changesRemote,
  "state rm": deletesRemote,
  "state push": overwrites,
  "workspace select": [writesHere, when("-or-create", changesRemote, [])],
  "providers lock": writesHere,
  "login|logout": signsIn,
};

const terraform: Program = {
  valueOptions: "-var -var-file -target -out -state -backend-config",
  optionStyle: "words",
  dryRun: "-h -dry-run",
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

const LOCAL_CLUSTER = /^(?:kind-.*|k3d-.*|minikube|docker-desktop|rancher-desktop|orbstack|colima|microk8s)$/;
const CLUSTER = "--context --kube-context --kubeconfig --cluster -n --namespace";

const MAX_NAME_WORDS = 3;

function aimsAtCluster(run: Invocation): void {
  const isLocal = LOCAL_CLUSTER.test(run.value("--context --kube-context") ?? "");
  const names = run.operands.slice(0, run.dashesAt).filter((word) => !word.includes("="));
  run.target.host = isLocal ? THIS_MACHINE : hostOf(run.value("-s --server --kube-apiserver"));
  // Further operands may be the values of options that are not listed here, such as a password.
  nameResource(run, names.length > MAX_NAME_WORDS ? [] : [...run.values(CLUSTER), ...names]);
}

/** A controller makes a named pod again, and the other kinds here hold nothing that a manifest does not. */
const REPLACEABLE = inOrder(
  "^",
  "po|pods?|jobs?|cj|cronjobs?|cm|configmaps?|svc|services?|ing|ingress(?:es)?|hpa|rs|replicasets?|events?",
  "/|$",
);

const deletes: Behaviour = (run) => {
  const kinds = run.operands.filter((word, index) => index === 0 || word.includes("/"));
  const isInBulk = run.has("--all -A --all-namespaces --force -f --filename -k --kustomize");
  const isReplaceable = kinds.length > 0 && kinds.every((kind) => REPLACEABLE.test(kind.toLowerCase()));
  (isReplaceable && !isInBulk ? removes : wipes)(run);
};

const runsInPod: Behaviour = (run) => runRemotely(run, run.operands.slice(run.dashesAt ?? 1));
const startsPod: Behaviour[] = [alters, when((run) => run.dashesAt !== undefined, runsInPod, [])];

const copies: Behaviour = (run) => {
  const inPod = (word: string) => (onServer(word.replace("/", "")) && !/^[./]/.test(word) ? {} : undefined);
  transfers({ locate: inPod })(run);
};

const kubectl: Program = {
  valueOptions: `${CLUSTER} -s --server --user --token --as --request-timeout -v -o --output -l --selector -c \
--container -f --filename -k --kustomize --field-selector --grace-period --timeout --image --as-group \
--certificate-authority --client-certificate --client-key --cache-dir --username --password --v`,
  dryRun: "--dry-run -h --local",
  prepare: aimsAtCluster,
  subcommands: {
    "label|annotate": when("--list", contacts, alters),
    "argo rollouts": byVerb(),
    "get|describe|logs|top|events|explain|diff|wait|cluster-info|api-resources|api-versions|port-forward": contacts,
    "proxy|auth can-i|auth whoami|rollout status|rollout history|apply view-last-applied|status": contacts,
    version: when("--client", reads, contacts),
    "kustomize|completion|options|plugin list": reads,
    config: {
      subcommands: { "view|current-context|get-contexts|get-clusters|get-users": reads },
      otherwise: writesElsewhere,
    },
    apply: [deploys, when("--prune", wipes, [])],
    replace: [deploys, when("--force", wipes, [])],
    "set image|rollout undo": deploys,
    "create|patch|edit|set|auth reconcile|autoscale|expose|cordon|uncordon|taint|certificate": alters,
    "scale|rollout": redeploys,
    drain: when("--delete-emptydir-data --force", wipes, removes),
    delete: deletes,
    "exec|rsh": runsInPod,
    "run|debug": startsPod,
    attach: opensSession,
    cp: copies,
    "login|logout": signsIn,
    "krew install|krew upgrade": installsGlobally,
  },
};

const helm: Program = {
  valueOptions: `${CLUSTER} --kube-apiserver --kube-token --kube-as-user --registry-config --repository-config \
-f --values --set --set-string --version --timeout -o --output-dir --username --password`,
  dryRun: "--dry-run -h",
  prepare: aimsAtCluster,
  subcommands: {
    "install|upgrade|rollback": deploys,
    "uninstall|delete|del|un": wipes,
    test: alters,
    "list|ls|status|get|history|hist|diff|search|show|inspect": contacts,
    "lint|env|verify|repo list|repo ls|plugin list|dependency list|dep list": reads,
    template: [reads, writesOption("--output-dir", "within")],
    "create|package|repo index": writesHere,
    "pull|fetch|dependency|dep": downloads,
    "repo add|repo update|repo up|registry": signsIn,
    "repo remove|repo rm": writesElsewhere,
    push: (run) => run.deploys({ host: hostOf(run.operands[1]) }),
    "plugin install|plugin update": installsGlobally,
    "plugin uninstall": uninstallsGlobally,
  },
};

export const infrastructure: Table = {
  "terraform|tofu|terragrunt": terraform,
  atmos: {
    valueOptions: "-s --stack",
    resourceOption: "-s --stack",
    subcommands: {
      "terraform|tf": { subcommands: { ...TERRAFORM, deploy: publishes, clean: cleans(".") } },
      helmfile: handsTo("helmfile"),
      "describe|list|validate": reads,
    },
  },
  terramate: { subcommands: { run: wrapper({ how: { hidesStatus: true } }), list: reads } },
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

  "kubectl|k|oc|kubecolor": kubectl,
  helm,
  "microk8s|k3s|k0s": { subcommands: { kubectl: handsTo("kubectl"), helm: handsTo("helm"), status: reads } },
  helmfile: {
    valueOptions: "-f --file -e --environment -l --selector",
    subcommands: {
      "apply|sync": publishes,
      "destroy|delete": wipes,
      "diff|status|list": contacts,
      "template|lint": reads,
    },
  },
  kustomize: {
    valueOptions: "-o --output",
    subcommands: { build: [reads, writesOption("-o --output")], "edit|create": writesHere },
  },
  "skaffold|tilt": {
    subcommands: { "run|dev|deploy|up|ci": publishes, "delete|down": wipes, "render|diagnose": reads },
  },
  "argocd|flux|eksctl|istioctl|velero|kops": {
    valueOptions: `${CLUSTER} --server`,
    does: byVerb({
      scope: CLUSTER,
      verbs: { "sync|reconcile|install|bootstrap": deploys, uninstall: wipes, "logs|analyze": contacts },
    }),
  },
  "kubectx|kubens": when((run) => run.operands.length > 0, writesElsewhere),
  kubeadm: { host: THIS_MACHINE, subcommands: { reset: wipes, "init|join|upgrade apply": alters } },
  stern: contacts,
};
