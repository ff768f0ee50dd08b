// Every command, in the order that `--help` lists them. A command's file is loaded only when it runs.
import type { Command } from "commander";

interface CommandEntry {
  name: string;
  summary: string;
  load(): Promise<{ define(command: Command): void }>;
}

export const COMMANDS: CommandEntry[] = [
  { name: "demo", summary: "see the guard allow, ask and block", load: () => import("./demo.ts") },
  { name: "setup", summary: "guard every project, on every host", load: () => import("./setup.ts") },
  { name: "init", summary: "write a contract for this project", load: () => import("./init.ts") },
  { name: "install", summary: "install the guard in one host", load: () => import("./install.ts") },
  { name: "mode", summary: "show or set how much is enforced", load: () => import("./mode.ts") },
  { name: "status", summary: "show what is met, what is not, and what is next", load: () => import("./status.ts") },
  { name: "verify", summary: "check a branch's commits against the contract", load: () => import("./verify.ts") },
  { name: "evidence", summary: "add evidence that the guard cannot see itself", load: () => import("./evidence.ts") },
  { name: "approve", summary: "say yes to a call that the guard asked about", load: () => import("./approve.ts") },
  { name: "undo", summary: "list and bring back work that was lost", load: () => import("./undo.ts") },
  { name: "allow", summary: "stop being asked about something here", load: () => import("./allow.ts") },
  {
    name: "revoke",
    summary: "take back what was allowed or granted",
    load: async () => ({ define: (await import("./allow.ts")).defineRevoke }),
  },
  { name: "contract", summary: "check a contract, or import permissions", load: () => import("./contract.ts") },
  { name: "rule", summary: "add, list or remove rules", load: () => import("./rule.ts") },
  { name: "explain", summary: "show what a command does and what is decided", load: () => import("./explain.ts") },
  { name: "check", summary: "show the reply to a saved hook event", load: () => import("./check.ts") },
  { name: "doctor", summary: "check that the guard can act here, on each host", load: () => import("./doctor.ts") },
  {
    name: "receipts",
    summary: "read, verify, export or delete a session's receipts",
    load: () => import("./receipts.ts"),
  },
  {
    name: "replay",
    summary: "show what the guard would have done in past sessions",
    load: () => import("./replay.ts"),
  },
  { name: "pilot", summary: "sum up and review shadow sessions before enforcing", load: () => import("./pilot.ts") },
  { name: "eval", summary: "run and compare evaluations of agents and skills", load: () => import("./eval.ts") },
  { name: "hook", summary: "answer one hook event, as the installed plugin does", load: () => import("./hook.ts") },
  { name: "uninstall", summary: "remove the guard from your hosts", load: () => import("./uninstall.ts") },
];
