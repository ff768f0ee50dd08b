// What start.sh starts: `node hook.cjs HOST` for one event, or `node hook.cjs --warm HOST` for a whole session.
import { loadGuard, SAVE_CACHE } from "../src/bundles.ts";

const guard = loadGuard({ savesCache: process.argv.includes(SAVE_CACHE) });
const host = process.argv.at(-1);
void (process.argv.includes("--warm") ? guard.serveSession(host) : guard.answerOneEvent(host));
