// What a shell remembers from one command to the next.
import type { Function as FunctionNode } from "unbash";
import { UNRESOLVED } from "../unresolved.ts";

export interface ShellFunction {
  node: FunctionNode;
  source: string;
}

/** A copy lies over its parent and holds only what it changes, so that making one costs nothing. */
export class Shell {
  cwd: string | null;
  /** `$0`, then the arguments. Absent when they cannot be told. */
  positional: string[] | undefined;
  folderStack: (string | null)[];
  /** What the variables that the running function made local held before. */
  shadowed: Map<string, string[]> | undefined;
  errexit: boolean;
  pipefail: boolean;
  /** Set by `set -x`, after which each command is printed with its variables filled in. */
  xtrace: boolean;
  /** What an earlier command may have left with success, skipping the rest of it. */
  readonly mayHaveLeft = new Set<"loop" | "function" | "shell">();
  readonly traps: string[] = [];
  readonly #parent: Shell | undefined;
  readonly #variables = new Map<string, string[]>();
  readonly #functions = new Map<string, ShellFunction>();
  readonly #aliases = new Map<string, string>();

  constructor(cwd: string | null, parent?: Shell) {
    this.cwd = cwd;
    this.#parent = parent;
    this.positional = parent?.positional;
    this.folderStack = parent?.folderStack ?? [];
    this.shadowed = parent?.shadowed;
    this.errexit = parent?.errexit ?? false;
    this.pipefail = parent?.pipefail ?? false;
    this.xtrace = parent?.xtrace ?? false;
  }

  /** A variable's elements; a plain variable has one. */
  get(name: string): string[] | undefined {
    return this.#variables.get(name) ?? this.#parent?.get(name);
  }

  set(name: string, elements: string[]): void {
    this.#variables.set(name, elements);
  }

  functionNamed(name: string): ShellFunction | undefined {
    return this.#functions.get(name) ?? this.#parent?.functionNamed(name);
  }

  defineFunction(name: string, definition: ShellFunction): void {
    this.#functions.set(name, definition);
  }

  aliasNamed(name: string): string | undefined {
    return this.#aliases.get(name) ?? this.#parent?.aliasNamed(name);
  }

  defineAlias(name: string, text: string): void {
    this.#aliases.set(name, text);
  }

  copy(): Shell {
    return new Shell(this.cwd, this);
  }

  /** Takes over from copies of which exactly one ran. What they disagree on can no longer be told. */
  join(branches: Shell[], ended: Shell[] = []): void {
    for (const branch of [...branches, ...ended]) {
      for (const left of branch.mayHaveLeft) this.mayHaveLeft.add(left);
      for (const trap of branch.traps) this.traps.push(trap);
    }
    const [first] = branches;
    if (first === undefined) return;
    const agree = (read: (shell: Shell) => unknown) => branches.every((branch) => read(branch) === read(first));
    for (const name of new Set(branches.flatMap((branch) => [...branch.#variables.keys()]))) {
      this.set(name, (agree((branch) => branch.get(name)?.join("\0")) && first.get(name)) || [UNRESOLVED]);
    }
    for (const [name, definition] of branches.flatMap((branch) => [...branch.#functions])) {
      this.defineFunction(name, definition);
    }
    this.cwd = agree((branch) => branch.cwd) ? first.cwd : null;
    this.positional = agree((branch) => branch.positional) ? first.positional : undefined;
    this.errexit = branches.every((branch) => branch.errexit);
    this.pipefail = branches.every((branch) => branch.pipefail);
    this.xtrace = branches.some((branch) => branch.xtrace);
  }
}
