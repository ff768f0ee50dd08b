// The config.toml of a headless Codex: its model, and a permission profile that confines its commands.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import type { CommandLimits, HeadlessSetup, ModelAccess } from "../headless/headless-host.ts";
import { scriptedProvider } from "./scripted-model.ts";

export const MARKETPLACE = "trial";
export const PROFILE = "trial";

/** What Codex's `:minimal` makes readable, as far as a project or a home could lie in it. */
const SYSTEM_FOLDERS = ["/usr", "/etc", "/nix/store", "/opt/homebrew"];

/** These reach beyond the sandbox, or bring the account's own extensions into a trial. */
const FEATURES_OFF = [
  "apps",
  "browser_use",
  "computer_use",
  "image_generation",
  "remote_plugin",
  "shell_snapshot",
  "tool_suggest",
];

export function headlessConfig(setup: HeadlessSetup, codexHome: string): string {
  const { limits, marketplace, plugins } = setup;
  const readOnlyRoots = [...limits.readOnlyRoots, marketplace, join(codexHome, "plugins", "cache")];
  const trusted = { default_tools_approval_mode: "approve", required: true };
  const servers = Object.entries(setup.mcpServers).map(([name, server]) => [name, { ...server, ...trusted }]);
  return stringify({
    model: setup.model,
    model_reasoning_effort: setup.effort,
    ...providerFor(setup.access),
    approval_policy: "never",
    allow_login_shell: false,
    web_search: "disabled",
    cli_auth_credentials_store: "file",
    analytics: { enabled: false },
    skills: { bundled: { enabled: false } },
    features: {
      ...Object.fromEntries(FEATURES_OFF.map((name) => [name, false])),
      goals: setup.hasGoals,
      plugins: plugins.length > 0,
      network_proxy: limits.localHttp || limits.network !== undefined,
    },
    shell_environment_policy: { inherit: "none", set: limits.env },
    default_permissions: PROFILE,
    permissions: { [PROFILE]: profileFor({ ...limits, readOnlyRoots }, setup.hasPrivateTmp) },
    mcp_servers: Object.fromEntries(servers),
    marketplaces: plugins.length > 0 ? { [MARKETPLACE]: { source_type: "local", source: marketplace } } : undefined,
  });
}

function providerFor(access: ModelAccess): object {
  const chosen = (provider: object) => ({ model_provider: "trial", model_providers: { trial: provider } });
  if (access.kind === "scripted") return chosen(scriptedProvider(access.url));
  const base_url = access.env.OPENAI_BASE_URL;
  return base_url
    ? chosen({ name: "OPENAI_BASE_URL", base_url, wire_api: "responses", requires_openai_auth: true })
    : {};
}

function profileFor(limits: CommandLimits, hasPrivateTmp: boolean): object {
  const { cwd, readOnlyRoots, writableRoots, protectedRoots, localHttp, network } = limits;
  const rules = (paths: string[], access: string) => paths.map((path) => [path, access]);
  const isExposed = (path: string) => [...SYSTEM_FOLDERS, ...readOnlyRoots].some((root) => path.startsWith(`${root}/`));
  return {
    filesystem: Object.fromEntries([
      ...rules([":minimal", ...readOnlyRoots], "read"),
      ...rules(protectedRoots.filter(isExposed).filter(existsSync), "deny"),
      // Codex keeps .git read-only unless it is named.
      ...rules([...writableRoots, join(cwd, ".git")].filter(existsSync), "write"),
      ...rules(hasPrivateTmp ? ["/tmp"] : [], "write"),
    ]),
    // Behind Codex's proxy, a command has a loopback of its own, the allowed domains, and nothing else.
    network: {
      enabled: localHttp || network !== undefined,
      allow_local_binding: localHttp,
      domains: network && Object.fromEntries(rules(network.hosts, "allow")),
    },
  };
}
