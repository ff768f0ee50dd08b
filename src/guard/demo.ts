// A contract and the commands that show what the guard does with it.
import example from "../../examples/contracts/no-local-install.json" with { type: "json" };
import { decide } from "./index.ts";

export const DEMO_CONTRACT = example;

const COMMANDS = [
  'git commit -m "Stop running npm install and git push by hand"',
  "git -C web push origin fix-dates",
  `sh -c 'cd web && npm install left-pad'`,
];

export function runDemo() {
  const explain = async (command: string) => {
    const options = { command, cwd: "/example-project", contract: example, mode: "balanced" } as const;
    const { action_tags, decision, message } = await decide(options);
    return { command, action_tags, decision, message };
  };
  return Promise.all(COMMANDS.map(explain));
}
