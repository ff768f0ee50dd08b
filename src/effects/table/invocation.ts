// One run of a program, as its table entry sees it: arguments in; effects and further commands out.

import { MAX_DEPTH } from "../analysis.ts";
import type { Effect, Step } from "../effect.ts";
import { unseenDisk } from "../overlay.ts";
import { walkPowerShell } from "../powershell/walk.ts";
import type { Elsewhere } from "../report.ts";
import { Report } from "../report.ts";
import { addStep, type Context, derive, isProven } from "../shell/context.ts";
import { quoteWords } from "../shell/quoting.ts";
import { Shell } from "../shell/state.ts";
import { walkCode, walkProcess } from "../shell/walk.ts";
import { originsOf, UNRESOLVED, valueFrom, withoutOrigins } from "../unresolved.ts";
import { abbreviationsOf, namesIn, type Option } from "./arguments.ts";
import { interpret, launch } from "./interpret.ts";
import type { TableEntry } from "./program.ts";

const SCRIPT_COST = 32;

/** How an inner command or script is run. By default it is a child process here, whose status and output are ours. */
export interface How {
  elsewhere?: Elsewhere;
  /** A word that names the folder to run in. */
  cwd?: string | undefined;
  env?: Record<string, string>;
  /** `$0` and the arguments of a script. */
  positional?: string[];
  /** Replaces the text on standard input; `null` feeds nothing. */
  stdin?: string | null;
  /** What was read from disk to find the script, such as `the "build" script`. */
  via?: string;
  /** Names the script, so that it is not followed again while it runs. */
  once?: string;
  /** True when our exit status says nothing of the inner command's, or when it may not run at all. */
  hidesStatus?: boolean;
  hidesOutput?: boolean;
  isBackground?: boolean;
  /** Runs in the calling shell, as `eval` and `source` do. */
  sameShell?: boolean;
  errexit?: boolean;
  pipefail?: boolean;
  xtrace?: boolean;
  dialect?: "powershell";
}

export class Invocation extends Report {
  /** The words after the subcommand, as they stand. */
  args: string[] = [];
  operands: string[] = [];
  /** How many operands stand before `--`, when there is one. */
  dashesAt: number | undefined;
  abbreviates = false;
  /** Variables that are set for this command alone. */
  readonly env = new Map<string, string>();
  readonly context: Context;
  #output: string | undefined;
  /** The values that each option was given, so that asking costs the same however long the command is. */
  readonly #options = new Map<string, (string | undefined)[]>();

  constructor(step: Step, context: Context) {
    super(step, context.disk, context.elsewhere);
    this.context = context;
  }

  /** The text on standard input, `UNRESOLVED` when it cannot be told, or `undefined` when nothing is fed in. */
  get stdin(): string | undefined {
    return this.context.stdin;
  }

  get output(): string {
    return this.#output ?? UNRESOLVED;
  }

  /** Every option, grouped by name. */
  get options(): Option[] {
    return [...this.#options].flatMap(([name, values]) => values.map((value) => ({ name, value })));
  }

  addOptions(options: Option[]): void {
    for (const { name, value } of options) {
      const values = this.#options.get(name) ?? [];
      this.#options.set(name, values);
      values.push(value);
    }
  }

  /** Whether this very option is given, with whatever value. */
  mentions(name: string): boolean {
    return this.#options.has(name);
  }

  /** Whether any of these options, separated by spaces, is given. */
  has(names: string): boolean {
    if (this.#options.size === 0) return false;
    const isGiven = (name: string) => this.#options.has(name) && this.#options.get(name)?.at(-1) !== "false";
    return (this.abbreviates ? abbreviationsOf(names) : namesIn(names)).some(isGiven);
  }

  values(names: string): string[] {
    const given = namesIn(names).filter((name) => this.#options.has(name));
    return given.flatMap((name) => this.#options.get(name)?.filter((value) => value !== undefined) ?? []);
  }

  value(names: string): string | undefined {
    const last = namesIn(names).map((name) => this.#options.get(name)?.at(-1));
    return last.find((value) => value !== undefined);
  }

  /** A variable that this call has set. */
  variable(name: string): string | undefined {
    return this.env.get(name) ?? this.context.shell.get(name)?.[0];
  }

  chdir(word: string): void {
    this.cwd = this.path(word);
    this.step.movedTo = this.cwd;
  }

  /** Says what the command prints, for a substitution or a pipe that uses it. */
  prints(text: string): void {
    const secrets = this.context.stdout === "shown" ? originsOf(text, "secret") : [];
    for (const secret of secrets) this.add(secret);
    // The wrappers around this command print the same, and need not report it again.
    this.#output = (this.#output ?? "") + (secrets.length > 0 ? withoutOrigins(text) : text);
  }

  /** Prints text of which only the origins are known. */
  printsFrom(origins: Effect[]): void {
    if (origins.length > 0) this.prints(valueFrom(origins));
  }

  /** Reads `words` afresh by another entry, as part of the same step. */
  continuesAs(entry: TableEntry, words: string[]): void {
    this.#options.clear();
    interpret(this, entry, words);
  }

  /** Runs a command that is given as words. */
  runs(words: string[], how: How = {}): void {
    if (words.length === 0) return;
    const text = quoteWords(words);
    if (!this.#mayRun(text, how)) return;
    const context = this.innerContext(how);
    const inner = new Invocation(addStep(text, words, context), context);
    launch(inner, words);
    this.prints(inner.output);
  }

  /** Says whether code that is to be run can be read, and reports what is known of it when it cannot. */
  canRead(code: string | undefined): code is string {
    if (code !== undefined && withoutOrigins(code).trim() !== UNRESOLVED) return true;
    const download = originsOf(code, "unknown", "install_global");
    if (download.some(({ tag }) => tag === "install_global")) this.installs();
    for (const effect of download) this.add(effect);
    if (download.length === 0) this.unknown();
    return false;
  }

  /** Runs shell code. Code that could not be read is `unknown`. */
  runsScript(code: string | undefined, how: How = {}): void {
    if (this.canRead(code) && this.#mayRun(code, how)) {
      const walk = how.sameShell ? walkCode : walkProcess;
      const { stepCount } = this.context.analysis;
      this.prints((how.dialect ? walkPowerShell : walk)(code, this.innerContext(how)));
      if (this.context.analysis.stepCount === stepCount) this.reads();
    }
  }

  innerContext(how: How): Context {
    const outer = this.context;
    const proven = isProven(outer) && !how.hidesStatus && !how.isBackground;
    const context = derive(outer, {
      parent: this.step,
      route: how.via ? [...outer.route, how.via] : outer.route,
      underWay: how.once ? [...outer.underWay, how.once] : outer.underWay,
      depth: outer.depth + 1,
      mustSucceed: proven,
      isBackground: outer.isBackground || (how.isBackground ?? false),
      stdin: how.stdin === undefined ? outer.stdin : (how.stdin ?? undefined),
      upstream: undefined,
      ...(how.hidesOutput && { stdout: "lost", stderr: "lost" }),
    });
    if (how.sameShell) return context;
    const process = derive(context, { shell: this.#childShell(how), mustNotAbort: proven, ignoresErrexit: false });
    if (how.elsewhere === undefined) return process;
    const elsewhere =
      outer.elsewhere?.kind === "remote" && how.elsewhere.kind === "container" ? outer.elsewhere : how.elsewhere;
    return derive(process, { elsewhere, disk: unseenDisk(this.disk) });
  }

  #childShell(how: How): Shell {
    const cwd = how.cwd === undefined ? this.cwd : this.path(how.cwd);
    const shell = how.elsewhere ? new Shell(how.cwd?.startsWith("/") ? cwd : null) : new Shell(cwd, this.context.shell);
    const inherited = how.elsewhere ? [] : this.env;
    for (const [name, value] of [...inherited, ...Object.entries(how.env ?? {})]) shell.set(name, [value]);
    shell.positional = how.positional;
    shell.errexit = how.errexit ?? false;
    shell.pipefail = how.pipefail ?? false;
    shell.xtrace = how.xtrace ?? false;
    return shell;
  }

  #mayRun(text: string, how: How): boolean {
    const { depth, underWay, analysis } = this.context;
    const isCycle = how.once !== undefined && underWay.includes(how.once);
    if (!isCycle && depth < MAX_DEPTH && analysis.affords(text.length + SCRIPT_COST, "code")) return true;
    this.unknown();
    return false;
  }
}
