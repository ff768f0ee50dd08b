// Refuses a provider's document whose version goes backwards or is reused, in any session.
import type { Store } from "../store/store.ts";
import type { ContractFile } from "../workspace/contract-file.ts";
import type { Workspace } from "../world/root.ts";

interface Version {
  version: number;
  content: string;
}

export function checkProviderVersion(
  file: ContractFile,
  { root, contractFile }: Workspace,
  store: Store,
): ContractFile {
  if (file.status !== "bound" || file.contract.provider === "task-contract-lite") return file;
  const { ref, version, sha256: content } = file.contract;
  const newest = store.updateShared<Version, Version>(`provider\0${root}\0${ref}`, (seen) => {
    if (seen.state === undefined || version > seen.state.version) seen.state = { version, content };
    return seen.state;
  });
  if (newest.version === version && newest.content === content) return file;
  const fault = newest.version > version ? `goes back from ${newest.version}` : "was already used for other content";
  const fix = `Have the provider issue version ${newest.version + 1}.`;
  return { status: "invalid", faults: [`${contractFile}: envelope.contract_version: ${version} ${fault}. ${fix}`] };
}
