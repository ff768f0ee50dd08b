// The command that a host starts for one event: `node hook.cjs HOST`.
import { runCommandHook } from "../src/guard/command-hook.ts";
import { hostNamed } from "../src/hosts/hosts.ts";
import { readSettings } from "../src/workspace/settings.ts";

void runCommandHook(hostNamed(process.argv.at(-1)), readSettings({}, process.env));
