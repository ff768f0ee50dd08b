// States a program's tests as lists of commands, grouped by the exact tags that each must get.
import { expectEffects } from "./effects.ts";

const EXTERNAL = ["network", "external_side_effect"];

const GROUPS = {
  reads: ["read"],
  writes: ["write"],
  deletes: ["write", "delete"],
  overwrites: ["write", "destructive"],
  destroys: ["write", "delete", "destructive"],
  installs: ["write", "install_local", "network"],
  installsOffline: ["write", "install_local"],
  contacts: ["network"],
  downloads: ["network", "write"],
  changesRemote: EXTERNAL,
  publishes: [...EXTERNAL, "publish"],
  deletesRemote: [...EXTERNAL, "delete"],
  overwritesRemote: [...EXTERNAL, "destructive"],
  destroysRemote: [...EXTERNAL, "delete", "destructive"],
  unknown: ["unknown"],
  unknownRemote: ["network", "unknown"],
};

export function expectGroups(groups: Partial<Record<keyof typeof GROUPS, string[]>>, files = {}) {
  for (const [group, commands] of Object.entries(groups)) {
    expectEffects(
      commands.map((command) => [command, { only: GROUPS[group] }]),
      files,
    );
  }
}
