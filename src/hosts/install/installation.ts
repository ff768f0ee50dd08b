// The guard's installation on one host: making it, removing it and looking at it.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { sha256 } from "../../formats/sha256.ts";
import { UserError } from "../../formats/user-error.ts";
import { userFolder } from "../../workspace/settings.ts";
import type { Host } from "../host.ts";
import { HOSTS } from "../hosts.ts";
import { isOlder } from "../payload.ts";
import { countGuardedHosts } from "../roster.ts";
import { hostVersion, MissingHostError } from "./host-cli.ts";
import { type InstalledPlugin, PLUGIN_NAME, type Site } from "./installer.ts";
import { type CopyOptions, hasWarmGuard, holdsCopy, placePlugin, recordedNode, withPluginCopy } from "./plugin-copy.ts";

export interface InstallOptions {
  commandHooks?: boolean;
  force?: boolean;
}

type Handler = { command: string; args?: string[] } | { server: string; tool: string };
type Registration = { hooks: Record<string, { hooks: Handler[] }[]> };

/** One for each host that is on PATH, or with `orCopies` that was when the guard was installed. */
export function installationsFound(env: NodeJS.ProcessEnv, { orCopies = false } = {}): Installation[] {
  const all = HOSTS.map((host) => new Installation(host, env));
  return all.filter((one) => (orCopies && existsSync(one.site.marketplace)) || one.isHostThere());
}

export class Installation {
  readonly host: Host;
  readonly site: Site;
  private readonly roster: string | undefined;
  private knownVersion: string | undefined;

  constructor(host: Host, env: NodeJS.ProcessEnv, project?: string) {
    const home = env.HOME || homedir();
    const files = host.files(env, home);
    const hostHome = resolve(files.home);
    // One user may keep several homes for a host. Uninstalling from one must not break another.
    const marketplace = join(userFolder("data", env, home), `${host.name}-${sha256(hostHome).slice(0, 8)}`);
    this.host = host;
    this.roster = files.roster;
    this.site = { bin: host.name, env, cwd: project ?? ".", project, hostHome, marketplace };
  }

  /** Throws a `MissingHostError` when the host is not there. */
  version(): string {
    const { lastStarted, versionOutput } = this.host.installer;
    this.knownVersion ??= lastStarted?.(this.site)?.version ?? hostVersion(this.site, versionOutput);
    return this.knownVersion;
  }

  title(): string {
    return `${this.host.title} ${this.version()}`;
  }

  /** A host that is there but broken counts, so that its fault is reported. */
  isHostThere(): boolean {
    try {
      this.version();
      return true;
    } catch (error) {
      return !(error instanceof MissingHostError);
    }
  }

  async inspect(): Promise<InstalledPlugin | undefined> {
    return existsSync(this.site.hostHome) ? this.host.installer.inspect(this.site) : undefined;
  }

  hooks(options: InstallOptions): Map<string, string[]> {
    const { hooksFile } = this.host.installer;
    if (hooksFile === undefined) return new Map();
    return withPluginCopy(this.fitted(options), (copy) => listHooks(join(copy, hooksFile)));
  }

  /** Whether `folder` holds the running build, with either kind of hooks. */
  isCurrent(folder: string): boolean {
    const commandHooks = !hasWarmGuard(folder, this.host);
    return holdsCopy(folder, this.fitted({ commandHooks }));
  }

  /** Why the host would not run the plugin's hooks, and the cure. */
  faultOf({ folder, enabled, trusted, whyOff }: InstalledPlugin, reinstall: string): string | undefined {
    if (!existsSync(folder)) return `its files are gone. ${reinstall}`;
    if (!enabled) return `switched off. ${whyOff ?? this.host.installer.howToEnable}`;
    return trusted ? undefined : `its hooks are not trusted, so they are skipped in silence. ${reinstall}`;
  }

  /** Empty unless the host is older than any that the guard is known to work on. */
  upgradeAdvice(): string {
    const { leastVersion } = this.host.installer;
    if (!isOlder(this.version(), leastVersion)) return "";
    return `The guard needs ${this.host.title} ${leastVersion} or later, and this is ${this.version()}. Upgrade it.`;
  }

  /** Empty unless the host's version is untested and no hook has fired in it. */
  doubt(lastFired?: Date): string {
    const { testedVersion, lastStarted } = this.host.installer;
    if (testedVersion === undefined || testedVersion === this.version()) return "";
    if (lastFired && lastFired >= (lastStarted?.(this.site)?.installedAt ?? lastFired)) return "";
    const untested = `The guard was tested on ${testedVersion}, and no hook has fired in ${this.title()}.`;
    return `${untested} If \`efg doctor\` still says so after a session there, that version is not guarded.`;
  }

  /** False if there was nothing to do. Throws unless the host will run the hooks afterwards. */
  async install(options: InstallOptions, warn: (warning: string) => void): Promise<boolean> {
    const { site, host } = this;
    const { installer } = host;
    if (this.upgradeAdvice()) warn(this.upgradeAdvice());
    // Installing is the repair for whatever cannot be inspected. Null stands for that, undefined for no guard.
    const before = await this.inspect().catch(() => null);
    const working = before && this.faultOf(before, "") === undefined ? before.folder : undefined;
    if (working !== undefined && recordedNode(working) !== undefined) {
      const copies = [working, join(site.marketplace, PLUGIN_NAME)];
      if (copies.every((copy) => holdsCopy(copy, this.fitted(options)))) return false;
    }
    if (installer.hashesPlugin) this.spareOpenSessions(working, options, warn);
    placePlugin(site.marketplace, this.fitted(options), installer.hashesPlugin);
    if (installer.marketplace) {
      const file = join(site.marketplace, installer.marketplace.file);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, JSON.stringify(installer.marketplace.manifest, null, 2));
    }
    mkdirSync(site.hostHome, { recursive: true });
    await installer.install(site, before === undefined);

    const after = await this.inspect();
    const fault = after ? this.faultOf(after, "") : "the host does not list it.";
    if (fault !== undefined) throw new UserError(`The guard is in ${this.title()}, but ${fault}`);
    return true;
  }

  /** Whether there was anything to remove. */
  async uninstall(): Promise<boolean> {
    this.version();
    const wasInstalled = existsSync(this.site.hostHome) && (await this.host.installer.uninstall(this.site));
    rmSync(this.site.marketplace, { recursive: true, force: true });
    return wasInstalled;
  }

  /** An open session trusts the build that it started with, and skips the hooks of any other. */
  private spareOpenSessions(
    folder: string | undefined,
    { force }: InstallOptions,
    warn: (warning: string) => void,
  ): void {
    const danger = `Another build switches the guard off in every open session of ${this.host.title}`;
    const open = this.roster === undefined ? 0 : countGuardedHosts(this.roster);
    if (open > 0 && !force) {
      throw new UserError(`${danger}, and one is open. Nothing was changed there. Quit it first, or add --force.`);
    }
    // Only a warm guard shows that its session is open.
    if (open > 0 || (folder && !hasWarmGuard(folder, this.host))) warn(`${danger}. Restart any that is open.`);
  }

  private fitted({ commandHooks }: InstallOptions): CopyOptions {
    const { installer, warm } = this.host;
    const version = this.version();
    return { commandHooks: commandHooks || !warm || isOlder(version, warm.since), fitTo: { installer, version } };
  }
}

/** What each distinct handler runs, with the events that it runs on. */
function listHooks(file: string): Map<string, string[]> {
  const { hooks }: Registration = JSON.parse(readFileSync(file, "utf8"));
  const eventsByHandler = new Map<string, string[]>();
  for (const [event, groups] of Object.entries(hooks)) {
    for (const handler of groups.flatMap((group) => group.hooks)) {
      const runs =
        "tool" in handler
          ? `the tool "${handler.tool}" of the plugin's own server`
          : [handler.command, ...(handler.args ?? [])].join(" ");
      eventsByHandler.set(runs, [...(eventsByHandler.get(runs) ?? []), event]);
    }
  }
  return eventsByHandler;
}
