// What the guard's own command and the hosts' commands do. The engine judges their words apart from these effects.

import { parseArgs } from "node:util";
import { NOTHING } from "../loss.ts";
import { contacts, installsGlobally, reads, unknown, when, writesElsewhere } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { isResolved, UNRESOLVED } from "../unresolved.ts";

const settings: Program = {
  subcommands: { "list|ls|get|validate|marketplace list": reads },
  otherwise: writesElsewhere,
};

const host: Program = {
  subcommands: {
    "mcp|plugin|plugins|config|features": settings,
    "update|upgrade|install": installsGlobally,
    "login|logout|auth|setup-token": [contacts, writesElsewhere],
    "doctor|completion|help": reads,
  },
  does: when("-v -V", reads, unknown),
  otherwise: unknown,
};

/** Without `--yes` an agent's shell, which is no terminal, is only shown what would be restored. */
const undoes: Behaviour = (run) => {
  const isWhole = run.operands.length === 0 && run.has("--last --from");
  run.reads();
  for (const word of isWhole ? ["."] : run.operands) {
    const reach = isWhole || run.isFolder(word) ? "within" : "file";
    if (run.has("--diff")) run.reads(word, reach);
    // It saves what it overwrites by itself.
    if (run.has("-y --yes")) run.writes(word, reach, UNRESOLVED, NOTHING);
  }
};

const efg: Program = {
  subcommands: {
    "setup|install|uninstall|approve|revoke|receipts delete|evidence add": writesElsewhere,
    "rule add|rule remove|contract import": { chdir: "--cwd", does: writesElsewhere },
    mode: { chdir: "--cwd", does: when((run) => run.operands.length > 0, writesElsewhere) },
    init: (run) => run.writes(".execution-fidelity", "within"),
    undo: { valueOptions: "--from --state-dir", chdir: "--cwd", does: undoes },
    "eval run": unknown,
  },
  otherwise: reads,
};

const VALUE_OPTIONS = "contract list mode state-dir cwd host requirement kind status artifact source sha256 from";
const EFG_OPTIONS = Object.fromEntries(VALUE_OPTIONS.split(" ").map((name) => [name, { type: "string" } as const]));

/** The engine knows the guard's command by this name, however it was started. */
function runsGuard(run: Invocation): void {
  run.step.words[0] = "efg";
  const { positionals, values } = parseArgs({ args: run.args, options: EFG_OPTIONS, strict: false });
  const known = (value: unknown) => (typeof value === "string" && isResolved(value) ? value : undefined);
  const options = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, known(value)]));
  if (!("help" in options || "h" in options)) run.step.efg = { operands: positionals, options };
  run.continuesAs(efg, run.args);
}

export const agents: Table = { efg: { optionStyle: "none", does: runsGuard }, "claude|codex": host };
