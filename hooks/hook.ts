// What a host starts: `node hook.cjs HOST` for one event, or `node hook.cjs --warm HOST` for a whole session.
import { runCommandHook } from "../src/guard/command-hook.ts";
import { runWarmGuard } from "../src/guard/warm/server.ts";
import { hostNamed } from "../src/hosts/hosts.ts";
import { readSettings } from "../src/workspace/settings.ts";

const run = process.argv.includes("--warm") ? runWarmGuard : runCommandHook;
void run(hostNamed(process.argv.at(-1)), readSettings({}, process.env));
