// `efg demo`: the real engine on a few commands, none of which is run.
import type { Command } from "commander";
import example from "../../examples/contracts/no-local-install.json" with { type: "json" };
import { decide } from "../library.ts";
import { inColour, print, printJson, styled, withOwnName } from "./output.ts";
import { withSharedOptions } from "./shared-options.ts";

const COMMANDS = [
  'git commit -m "Stop running npm install and git push by hand"',
  "git -C web push origin fix-dates",
  `sh -c 'cd web && npm install left-pad'`,
];

const LABELS = { continue: "allow", remind: "remind", ask: "ask", block: "block", continue_verification: "back" };

export function define(command: Command): void {
  command.description(
    "Show the guard allow, ask and block, under an example contract. The shared options change nothing.",
  );
  withSharedOptions(command.option("--json", "print JSON")).action(demo);
}

async function demo({ json }: { json?: boolean }): Promise<void> {
  const explain = async (command: string) => {
    const options = { command, cwd: "/example-project", contract: example, mode: "balanced" } as const;
    const { action_tags, decision, message } = await decide(options);
    return { command, action_tags, decision, message };
  };
  const results = await Promise.all(COMMANDS.map(explain));
  if (json) return printJson(results);
  const { forbidden, requires_user } = example.authorization;
  print(`The contract forbids "${forbidden}" and leaves "${requires_user}" to the user. An agent tries:\n`);
  for (const { command, decision, message } of results) {
    print(inColour(decision, LABELS[decision].padEnd(7)), styled("bold", command));
    if (message !== undefined) print(message.replace(/^/gm, "       "));
    print();
  }
  print(
    withOwnName("Nothing was run or stored. To guard a project of your own, run `efg init` there, then `efg install`."),
  );
}
