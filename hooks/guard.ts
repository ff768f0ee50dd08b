// The guard as a host runs it: for one event, or with `--warm` for a whole session. hook.ts loads its bundle.
import { runCommandHook } from "../src/guard/command-hook.ts";
import { runWarmGuard } from "../src/guard/warm/server.ts";
import { hostNamed } from "../src/hosts/hosts.ts";
import { readSettings } from "../src/workspace/settings.ts";

const run = process.argv.includes("--warm") ? runWarmGuard : runCommandHook;
void run(hostNamed(process.argv.at(-1)), readSettings({}, process.env));
