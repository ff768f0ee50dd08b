// The readers' one entry: a user's message, their answer in a dialog, a subagent's task.
import { argumentsOf, invokedIn, readCommand, readPlan } from "./commands.ts";
import { type Directives, readDirectives } from "./lines.ts";
import { acceptedOf, isRetry, isYes, type Offer, readOffer } from "./offers.ts";
import { ownWords, typedText } from "./own-words.ts";
import { combine, readMessage, readWords } from "./read.ts";
import type { Limit, Reading } from "./request.ts";

export interface PromptReading extends Reading, Directives {
  /** It agrees to whatever the agent's last message asked. */
  isYes: boolean;
  /** It asks for no more than another try. */
  isRetry: boolean;
  /** Nothing in it was typed: an app sent it. */
  isEmpty: boolean;
}

export interface PromptContext {
  /** What the agent's last message offered. */
  offer?: Offer;
  /** The text of a command or skill. Undefined if it cannot be found, and `null` if the session itself wrote it. */
  commandText?(name: string): string | null | undefined;
}

export function readPrompt(message: string, { offer, commandText }: PromptContext = {}): PromptReading {
  const typed = typedText(message);
  const { rest, ...directives } = readDirectives(typed);
  const own = argumentsOf(rest);
  const commands = invokedIn(rest).flatMap((name) => {
    const text = commandText?.(name);
    // A name in the middle of a message may be a path or a route, so there it counts only if the command exists.
    return text === null || (text === undefined && own === rest) ? [] : readCommand(name, text);
  });
  const accepted = { requests: offer ? acceptedOf(offer, rest) : [], limits: [] };
  const reading = combine([readMessage(own), accepted, ...commands]);
  return { ...reading, ...directives, isYes: isYes(rest), isRetry: isRetry(rest), isEmpty: typed === "" };
}

/** What the user chose or typed in a dialog that the agent opened, and the plan that they approved there. */
export function readDialog(answers: { question: string; answer: string }[], plan?: string): Reading {
  const readings = answers.map(({ question, answer }) =>
    readPrompt(answer.replace(/\(recommended\)/i, ""), { offer: readOffer(question) }),
  );
  return combine(plan === undefined ? readings : [...readings, readPlan(plan)]);
}

/** The limits in the task that an agent gives a subagent. Such a task requests nothing. */
export function readDelegation(task: string): Limit[] {
  return readWords(ownWords(task), task, "delegator").limits;
}
