// Walks PowerShell code.
import { type Context, giveUp } from "../shell/context.ts";

export function walkPowerShell(code: string, context: Context): string {
  return giveUp(code, context);
}
