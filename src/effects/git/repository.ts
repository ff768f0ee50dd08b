// What a git command would find in its repository: the branch, the settings and the remotes.
import { hostOf, isRemoteAddress } from "../addresses.ts";
import type { Step } from "../effect.ts";
import type { Overlay } from "../overlay.ts";
import { childOf } from "../paths.ts";
import type { RemoteTarget } from "../report.ts";
import { isResolved, resolvedOrNull, UNRESOLVED } from "../unresolved.ts";
import { type Checkout, checkoutOf } from "./checkout.ts";

const MAX_CONFIG = 128 * 1024;
const MAX_BRANCHES = 256;

export type Remote = { kind: "folder"; word: string } | { kind: "server"; target: RemoteTarget };

/** Changes are made to the overlay only, so that `git switch -c fix && git push` is known to push `fix`. */
export class Repository {
  /** A word for the top of the working tree, and one for the folder with git's own files. */
  readonly root: string;
  readonly gitDir: string;
  readonly #commonDir: string;
  readonly #disk: Overlay;
  readonly #overrides: Setting[];
  #settings: Setting[] | undefined;

  constructor(cwd: string | null, disk: Overlay, overrides: Setting[] = [], named: Partial<Checkout> = {}) {
    const found = cwd === null ? undefined : checkoutOf(cwd, disk);
    this.root = named.root ?? found?.root ?? cwd ?? UNRESOLVED;
    this.gitDir = named.gitDir ?? found?.gitDir ?? childOf(this.root, ".git");
    this.#commonDir = named.gitDir ?? found?.commonDir ?? this.gitDir;
    this.#disk = disk;
    this.#overrides = overrides;
  }

  /** `null` when HEAD is detached or cannot be read. */
  get branch(): string | null {
    return branchIn(this.#disk.readFile(`${this.gitDir}/HEAD`));
  }

  /** Without a record of the remote's HEAD, the first of the usual names that exists counts. */
  get defaultBranch(): string | null {
    const usual = ["main", "master", this.setting("init.defaultBranch") ?? "trunk"];
    const exists = (name: string) => this.hasRef(`refs/heads/${name}`) || name === this.branch;
    return this.#remoteHead("origin") ?? usual.find(exists) ?? null;
  }

  /** The branch as a target of an effect. */
  onBranch(ref: string | null, remote = "origin"): RemoteTarget {
    const head = this.#remoteHead(remote);
    const isDefault = head === undefined ? ref === "main" || ref === "master" : ref === head;
    return { ref, ...(isDefault && { isDefaultBranch: true }) };
  }

  switchTo(branch: string): void {
    this.#disk.wroteFile(`${this.gitDir}/HEAD`, `ref: refs/heads/${branch}`);
  }

  /** Whether the index may list a file of this name. One that is too large to read may list any. */
  mayTrack(name: string): boolean {
    const index = `${this.gitDir}/index`;
    if (this.#disk.kind(index) !== "file") return false;
    return /[*?[]/.test(name) || (this.#disk.readFile(index)?.includes(`${name}\0`) ?? true);
  }

  hasRef(ref: string): boolean {
    if (this.#disk.kind(`${this.#commonDir}/${ref}`) === "file") return true;
    return this.#disk.readFile(`${this.#commonDir}/packed-refs`)?.includes(` ${ref}\n`) ?? false;
  }

  /** Local branches, as far as they can be read. */
  branches(): string[] {
    const packed = this.#disk.readFile(`${this.#commonDir}/packed-refs`)?.match(/(?<= refs\/heads\/)\S+/g) ?? [];
    const heads = `${this.#commonDir}/refs/heads`;
    const loose = [...(this.#disk.list(heads) ?? [])];
    for (const name of loose) {
      if (loose.length > MAX_BRANCHES) break;
      loose.push(...(this.#disk.list(`${heads}/${name}`) ?? []).map((child) => `${name}/${child}`));
    }
    const files = loose.filter((name) => this.hasRef(`refs/heads/${name}`));
    return [...new Set([...files, ...packed])].slice(0, MAX_BRANCHES);
  }

  addRef(ref: string): void {
    this.#disk.wroteFile(`${this.#commonDir}/${ref}`, UNRESOLVED);
  }

  #allSettings(): Setting[] {
    const { home } = this.#disk;
    const files = [`${home}/.config/git/config`, `${home}/.gitconfig`, `${this.#commonDir}/config`];
    this.#settings ??= [...files.flatMap((file) => this.#settingsIn(file, true)), ...this.#overrides];
    return this.#settings;
  }

  settings(key: string): string[] {
    const wanted = normalKey(key);
    return this.#allSettings()
      .filter(([name]) => name === wanted)
      .map(([, value]) => value);
  }

  /** The `owner/name` of each remote on a server, in lower case. */
  remotes(): Map<string, string> {
    const names = this.#allSettings().flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
    return new Map(
      names.flatMap((name) => {
        const remote = this.remote(name);
        const resource = remote.kind === "server" && remote.target.resource;
        return resource ? [[name, resource.toLowerCase()] as const] : [];
      }),
    );
  }

  setting(key: string): string | undefined {
    return this.settings(key).at(-1);
  }

  /** A setting that the command line gives. */
  override(key: string): string | undefined {
    return this.#overrides.findLast(([name]) => name === normalKey(key))?.[1];
  }

  configure(key: string, value: string): void {
    const [section, ...rest] = key.split(".");
    const name = rest.pop();
    const header = rest.length > 0 ? `[${section} "${rest.join(".")}"]` : `[${section}]`;
    const file = `${this.#commonDir}/config`;
    const before = this.#disk.readFile(file) ?? "";
    if (before.length < MAX_CONFIG) {
      this.#disk.wroteFile(file, `${before}\n${header}\n${name} = ${JSON.stringify(value)}`);
    }
  }

  /** `name` is a remote's name, a URL or a folder. */
  remote(name: string, use: "fetch" | "push" = "fetch"): Remote {
    const configured = (use === "push" && this.setting(`remote.${name}.pushurl`)) || this.setting(`remote.${name}.url`);
    const url = configured ?? name;
    if (isRemoteAddress(url)) return { kind: "server", target: repositoryAt(url) };
    const folder = url.replace(/^file:\/\//, "");
    if (configured !== undefined && configured !== UNRESOLVED) {
      return { kind: "folder", word: /^(?:\/|[A-Za-z]:)/.test(folder) ? folder : `${this.root}/${folder}` };
    }
    const isFolder =
      /^(?:\.|\/|[A-Za-z]:)/.test(folder) || this.#disk.kind(`${this.root}/${folder}/objects`) === "folder";
    return isFolder ? { kind: "folder", word: folder } : { kind: "server", target: { host: null, resource: null } };
  }

  #remoteHead(remote: string): string | undefined {
    const folder = `refs/remotes/${remote}/`;
    const head = this.#disk.readFile(`${this.#commonDir}/${folder}HEAD`)?.trim();
    return head?.startsWith(`ref: ${folder}`) ? head.slice(`ref: ${folder}`.length) : undefined;
  }

  #settingsIn(file: string, followsIncludes: boolean): Setting[] {
    return parseConfig(this.#disk.readFile(file)?.slice(0, MAX_CONFIG) ?? "").flatMap((setting) => {
      if (setting[0] !== "include.path" || !followsIncludes) return [setting];
      const path = setting[1].replace(/^~/, () => this.#disk.home);
      return this.#settingsIn(/^(?:\/|[A-Za-z]:)/.test(path) ? path : file.replace(/[^/]*$/, () => path), false);
    });
  }
}

function branchIn(head = ""): string | null {
  const name = /^ref: refs\/heads\/(\S+)/.exec(head)?.[1];
  // A repository in the reftable format keeps a placeholder in HEAD.
  return name === ".invalid" ? null : resolvedOrNull(name);
}

/** A step's `branches`. `own` is its repository when options such as `git -C` name one. */
export function branchesNow(cwd: string | null, disk: Overlay, own?: Repository): NonNullable<Step["branches"]> {
  const { readHead } = disk;
  return (path) => {
    const repository = path === undefined && own ? own : new Repository(path ?? cwd, disk);
    if (!isResolved(repository.gitDir)) return { current: null, default: null };
    const head = `${repository.gitDir}/HEAD`;
    const isLinked = /\/worktrees\/[^/]+$/.test(repository.gitDir);
    return disk.kind(head) && { current: branchIn(readHead(head)), default: repository.defaultBranch, isLinked };
  };
}

/** A step's `remotes`. */
export function remotesNow(cwd: string | null, disk: Overlay, own?: Repository): NonNullable<Step["remotes"]> {
  return (path) => (path === undefined && own ? own : new Repository(path ?? cwd, disk)).remotes();
}

/** The host and the `owner/name` of a repository's URL. */
function repositoryAt(url: string): RemoteTarget {
  const path = url.replace(/^[^:/]*:\/\/[^/]*\/?|^[^:/]*:\/?/, "").replace(/(?:\.git)?\/?$/, "");
  return { host: hostOf(url), resource: resolvedOrNull(path) };
}

export type Setting = [key: string, value: string];

const SECTION = /^\[([\w.-]+)(?:\s+"((?:\\.|[^"\\])*)")?\]/;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t" };

/** Git ignores the letter case of a key, apart from its subsection. */
export function normalKey(key: string): string {
  const [section = "", ...rest] = key.split(".");
  const name = rest.pop() ?? "";
  return [section.toLowerCase(), ...rest, name.toLowerCase()].join(".");
}

function parseConfig(text: string): Setting[] {
  const settings: Setting[] = [];
  let section = "";
  for (const rawLine of text.replace(/\\\r?\n/g, "").split("\n")) {
    const line = rawLine.trim();
    const header = SECTION.exec(line);
    if (header) section = header[2] === undefined ? (header[1] ?? "") : `${header[1]}.${header[2]}`;
    const [, name, value = "true"] = /^([a-z][\w-]*)\s*(?:=(.*))?/i.exec(line.slice(header?.[0].length).trim()) ?? [];
    if (name) settings.push([normalKey(`${section}.${name}`), unquoted(value)]);
  }
  return settings;
}

function unquoted(value: string): string {
  const beforeComment = /^(?:\\.|"(?:\\.|[^"\\])*"|[^"\\#;])*/.exec(value)?.[0] ?? "";
  return beforeComment.trim().replace(/\\(.)|"/g, (_, escaped = "") => ESCAPES[escaped] ?? escaped);
}
