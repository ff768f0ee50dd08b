// Every command, in the order that `--help` lists them. A command's file is loaded only when it runs.
import type { Command } from "commander";

interface CommandEntry {
  name: string;
  summary: string;
  load(): Promise<{ define(command: Command): void }>;
}

export const COMMANDS: CommandEntry[] = [
  { name: "doctor", summary: "check that the guard can act here, on each host", load: () => import("./doctor.ts") },
  {
    name: "receipts",
    summary: "read, verify, export or delete a session's receipts",
    load: () => import("./receipts.ts"),
  },
  { name: "pilot", summary: "sum up and review shadow sessions before enforcing", load: () => import("./pilot.ts") },
  { name: "install", summary: "install the guard in Claude Code or Codex", load: () => import("./install.ts") },
  { name: "uninstall", summary: "remove the guard from a host", load: () => import("./uninstall.ts") },
  { name: "eval", summary: "run and compare evaluations of agents and skills", load: () => import("./eval.ts") },
];
