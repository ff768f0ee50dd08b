// What DeepSeek Harness loads into its own process. The guard is loaded at the first event, where a fault is survived.
import { loadGuard } from "../src/bundles.ts";
import { type Context, guardHost } from "../src/hosts/dsh/plugin.ts";

export { PLUGIN_NAME as name } from "../src/hosts/install/installer.ts";

export function apply(context: Context): void {
  let guard: ReturnType<typeof loadGuard> | undefined;
  guardHost(context, async (payload, env) => {
    guard ??= loadGuard();
    return (await guard.answerInProcess("dsh", payload, env)).json ?? {};
  });
}
