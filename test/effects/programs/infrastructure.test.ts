// What the tools that build infrastructure from code do.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

expectGroups({
  reads: [
    "terraform validate",
    "terraform fmt -check -recursive",
    "terraform destroy -help",
    "terraform workspace list",
    "pulumi destroy --preview-only",
    "cdk ls",
    "sam validate",
    "ansible-playbook site.yml --syntax-check",
    "ansible-galaxy list",
    "ansible-vault view a.yml",
    "packer validate .",
  ],
  writes: ["terraform fmt", "cdk synth", "pulumi config set a b", "ansible-vault encrypt a.yml"],
  installs: ["terraform init -upgrade", "ansible-galaxy collection install a.b"],
  contacts: [
    "terraform plan -destroy",
    "tofu state list",
    "terraform output -json",
    "pulumi preview",
    "cdk diff",
    "serverless info",
    "ansible all -m ping",
    "ansible web -a uptime",
    "ansible-playbook site.yml --check",
  ],
  downloads: ["terraform plan -out plan.bin"],
  changesRemote: [
    "terraform import a.b id",
    "terraform force-unlock 1",
    "cdk bootstrap",
    "ansible web -m service -a 'name=nginx state=restarted'",
    "packer build .",
  ],
  publishes: [
    "terraform -chdir=infra apply -auto-approve",
    "pulumi up -y",
    "cdk deploy --all",
    "sls deploy --stage prod",
    "sam deploy",
  ],
  deletesRemote: ["terraform state rm a.b", "pulumi state delete urn"],
  destroysRemote: [
    "terraform destroy",
    "tofu apply -destroy",
    "terragrunt run-all destroy",
    "terragrunt run --all -- destroy",
    "pulumi -s prod destroy",
    "pulumi stack rm prod",
    "cdk destroy",
    "serverless remove",
    "ansible all -m shell -a 'rm -rf /srv'",
  ],
});

expectEffects([["ansible-playbook -i prod site.yml", { effects: ["external_side_effect prod site.yml"] }]]);
