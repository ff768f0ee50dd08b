// What kubectl, Helm and the tools that deploy to Kubernetes do.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

expectGroups({
  reads: [
    "kubectl delete ns shop --dry-run=client",
    "kubectl apply -f a.yml --dry-run=server",
    "kubectl config current-context",
    "kubectl version --client",
    "kubectl delete --help",
    "kubectl delete pod a -h",
    "microk8s status",
    "kubectl --context kind-dev get pods",
    "helm template app ./chart",
    "helm uninstall app --dry-run",
    "helm lint",
    "kustomize build .",
    "helmfile template",
    "skaffold render",
    "kubectx",
  ],
  writes: [
    "kubectl config use-context prod",
    "kubectl --context minikube apply -f a.yml",
    "helm package chart",
    "kustomize edit set image a=b",
    "kubectx prod",
  ],
  contacts: [
    "kubectl -n delete get pods",
    "kubectl logs -f app",
    "kubectl auth can-i delete pods",
    "kubectl rollout status deploy/app",
    "kubectl exec app -- cat /etc/hosts",
    "helm list -A",
    "argocd app get delete-me",
    "flux get all",
    "stern app",
  ],
  downloads: ["kubectl cp shop/app:/tmp/a.log a.log", "helm repo add a https://example.com", "helm dependency update"],
  changesRemote: [
    "kubectl scale deploy/app --replicas=0",
    "kubectl rollout restart deploy/app",
    "kubectl cordon node-1",
    "kubectl exec app -- touch /tmp/a",
  ],
  publishes: [
    "kubectl apply -k .",
    "kubectl apply -f a.yml --dry-run=none",
    "oc set image deploy/app app=a:2",
    "helm upgrade --install app ./chart",
    "helm push a.tgz oci://ghcr.io/acme",
    "helmfile apply",
    "skaffold run",
    "argocd app sync app",
  ],
  deletesRemote: ["kubectl delete pod app-1", "kubectl delete job/a cm/b", "kubectl drain node-1 --ignore-daemonsets"],
  destroysRemote: [
    "k delete namespace shop",
    "kubectl delete namespace shop",
    "kubectl --context prod -n shop delete pvc data",
    "kubectl delete pods --all",
    "kubectl delete -f a.yml",
    "kubectl delete pod/a pvc/b",
    "kubectl exec -it db -c pg -- psql -c 'truncate users'",
    "helm uninstall app",
    "microk8s kubectl delete ns shop",
    "eksctl delete cluster --name prod",
    "argocd app delete app",
  ],
  installs: ["helm plugin install https://example.com/diff"],
  destroys: ["kubeadm reset"],
});

expectEffects([
  ["kubectl --context prod -n shop delete pvc data", { effects: ["destructive prod shop pvc data"] }],
  [
    "kubectl create secret generic db --from-literal=password=hunter2",
    { effects: ["external_side_effect secret generic db"] },
  ],
]);
