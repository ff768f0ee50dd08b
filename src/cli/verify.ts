// `efg verify`: whether a branch's commits keep the contract, with no session.

import { posix } from "node:path";
import type { Command } from "commander";
import { type Account, markdownOf } from "../audit/account.ts";
import { describeLoosening } from "../contract/loosening.ts";
import { isSameLayer, isStricter, type Layer } from "../contract/policy.ts";
import { isInside } from "../effects/paths.ts";
import { judgeChangedFile } from "../engine/judge.ts";
import { UserError } from "../formats/user-error.ts";
import { openSession } from "../hook/open-session.ts";
import { advance } from "../session/advance.ts";
import { statusOf } from "../session/status.ts";
import type { World } from "../session/world.ts";
import { memoryAttachments } from "../store/session.ts";
import { type Branch, readBranch } from "../world/branch-world.ts";
import { print, printJson, printList, styled } from "./output.ts";
import { resolveOptions } from "./shared-options.ts";

interface Options {
  base: string;
  cwd?: string;
  json?: boolean;
  markdown?: boolean;
}

export function define(command: Command): void {
  command
    .description("Check this branch's commits against the contract as it stands at the base. Exits 1 if they break it.")
    .requiredOption("--base <ref>", "the branch or commit that this one will be merged into")
    .option("--markdown", "print a short account for a reviewer")
    .option("--json", "print JSON")
    .option("--cwd <folder>", "act as if started in this folder")
    .action(verify);
}

function verify(options: Options): void {
  const { cwd, settings } = resolveOptions(options);
  const branch = readBranch(cwd, options.base, settings);
  const faults = branch
    .layersAt(branch.base)
    .flatMap(({ binding }) => (binding.status === "invalid" ? binding.faults : []));
  if (faults.length > 0) throw new UserError(faults.join("\n"));

  const { state, world } = branch.asSession(openSession({ cwd: branch.root, settings }).world);
  const { outcome } = advance(
    { state, attachments: memoryAttachments() },
    { kind: "status", isTerminal: true, cwd },
    world,
  );
  const { contract_ref, out_of_scope: changed, weakened_checks } = statusOf(outcome, world);
  const out_of_scope = [...new Set([...changed, ...forbiddenDeletionsOn(branch, world)])];
  const loosened = looseningsOn(branch);
  const ok = out_of_scope.length + weakened_checks.length + loosened.length === 0;
  const account: Account = {
    ok,
    commit: branch.head,
    base: branch.base,
    contract_ref,
    out_of_scope,
    weakened_checks,
    loosened,
  };
  if (!ok) process.exitCode = 1;
  if (options.json) printJson(account);
  else if (options.markdown) print(markdownOf(account));
  else printAccount(account);
}

/** A session refuses these at the call. One that only needs a yes may have had it, which a branch does not show. */
function forbiddenDeletionsOn(branch: Branch, world: World): string[] {
  const deleted = branch.deleted();
  return branch.layersAt(branch.base).flatMap((layer) => {
    const { binding, root = branch.root } = layer;
    if (binding.status !== "bound") return [];
    const isForbidden = (path: string) =>
      isInside(path, root) &&
      judgeChangedFile(binding.contract, path, world.placesOf(layer), "delete")?.decision === "block";
    return deleted.filter(isForbidden).map((path) => posix.relative(branch.root, path));
  });
}

/** Counted from the fork, so that a contract that the base has tightened since is not held against the branch. */
function looseningsOn({ layersAt, fork, head, root }: Branch): string[] {
  const now = layersAt(head);
  return layersAt(fork).flatMap((before) => {
    if (before.binding.status !== "bound") return [];
    const { binding = { status: "unbound" }, mode = before.mode }: Partial<Layer> =
      now.find((layer) => isSameLayer(layer, before)) ?? {};
    const isLowered = binding.status === "bound" && isStricter(before.mode, mode);
    const changes = [
      ...describeLoosening(before.binding.contract, binding),
      ...(isLowered ? [`the mode was changed from ${before.mode} to ${mode}`] : []),
    ];
    return changes.map((change) => (before.isVisited ? `${before.root?.slice(root.length + 1)}: ${change}` : change));
  });
}

function printAccount({ ok, commit, contract_ref, out_of_scope, weakened_checks, loosened = [] }: Account): void {
  print(styled(ok ? "green" : "red", `${commit?.slice(0, 12)} ${ok ? "keeps" : "breaks"} the contract.`));
  if (contract_ref === null) print("The base has no contract at its root, so no scope applies there.");
  printList("Changed outside the scope", out_of_scope);
  printList("Weakened checks", weakened_checks);
  printList("The contract was loosened", loosened);
}
