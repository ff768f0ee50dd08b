// Asks the person at the terminal.
import { createInterface } from "node:readline";

export interface Interview {
  /** The answer, trimmed. Once the input has ended it is `atEnd`, which is empty by default. */
  ask(question: string, atEnd?: string): Promise<string>;
  confirm(question: string, byDefault: boolean): Promise<boolean>;
}

/** One reader serves all the questions, so that answers typed ahead are not lost. */
export async function interview<Result>(conduct: (person: Interview) => Promise<Result>): Promise<Result> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const lines = terminal[Symbol.asyncIterator]();
  terminal.on("SIGINT", () => process.exit(130));
  const ask = async (question: string, atEnd = "") => {
    terminal.setPrompt(`${question} `);
    terminal.prompt();
    const { value = atEnd } = await lines.next();
    return value.trim();
  };
  const confirm = async (question: string, byDefault: boolean) => {
    const answer = await ask(`${question} ${byDefault ? "[Y/n]" : "[y/N]"}`);
    return answer === "" ? byDefault : /^y(?:es)?$/i.test(answer);
  };
  try {
    return await conduct({ ask, confirm });
  } finally {
    terminal.close();
  }
}
