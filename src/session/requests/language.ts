// The phrases that a language must supply for its requests and limits to be read.
import { pattern } from "../../formats/patterns.ts";
import type { Limited, Operation, ServerWork } from "./request.ts";

/** Tried on one clause, less the words that lead up to its verb. Each group captures something that it names. */
export interface Phrase {
  says: RegExp;
  /** Must be found somewhere in the message: "reply to them" is about comments only if those are mentioned. */
  given?: RegExp;
}

export type Phrases<Key extends string> = Partial<Record<Key, Phrase[]>>;

export interface Language {
  /** What an order wants done on a server. A group is the one program that it names. */
  serverWork: Record<ServerWork, RegExp>;
  /** Shows that an order which names no server is about one. */
  aboutSetUp: Phrase[];
  /** An `order` after which a branch can only be pushed by force, and a quick test for one in a whole message. */
  rewritesHistory: Record<"mention" | "order", RegExp>;
  /** Its group tells the remote of a push. */
  toRemote: RegExp;
  /** Finds its script in a sentence. The first language to do so reads the sentence. */
  script: RegExp;
  /**
   * Lower-case text without which an operation's phrases, or those of limits, are not tried. Compiling a phrase costs a
   * new process about a millisecond, so a language with many should have these. Punctuation reads as a space.
   */
  cues?: Record<Operation | "limit" | "write", string[]>;
  /** Words whose slips of the finger are put right, and the real words that look like such a slip. */
  spellings?: string[];
  lookalikes?: string[];
  /** Global patterns for other ways to say what the tables know, each with what replaces it. */
  rewrites?: [RegExp, string | ((all: string, ...groups: (string | undefined)[]) => string)][];
  /** Parts two clauses, as its one group. */
  joint: RegExp;
  /** A joint after which a clause keeps the mood of the one before: "I will commit and push". */
  carriesMood: RegExp;
  /** A joint that offers an alternative. */
  alternative: RegExp;
  /** A joint after which a clause may take back the one before: "but". */
  contrast: RegExp;

  /** Opens a clause and means nothing: "ok", "now". */
  filler: RegExp;
  /** Closes a clause and means nothing: "please", "for me". */
  trailer: RegExp;
  /** Opens a request, even one that is put as a question: "can you". */
  asks: RegExp;
  /** Opens a request or a real question, so it counts only for what is easily undone: "can we". */
  suggests: RegExp;
  /** Opens a prohibition: "don't". */
  forbids: RegExp;
  /** Opens what the user will do themselves: "I'll". */
  reserves: RegExp;
  /** Opens the agent's offer: "shall I". */
  offers: RegExp;

  question: RegExp;
  /** Opens a question of its own, which leaves the clauses before it orders: "push it, what's next?" */
  newQuestion?: RegExp;
  /** A clause that is no order. */
  statement: RegExp;
  /** The rest of the sentence tells what something or someone else does: "write a script that builds and pushes". */
  describes: RegExp;
  /** Makes an order depend on something that has not happened. */
  condition: RegExp;
  postponed: RegExp;
  /** The end of a clause that says what to write, where a condition is none: "reply that it fails if…". */
  content?: RegExp;
  /** Looks like a condition, and only orders the work: "when you are done". Global. */
  sequence: RegExp;
  /** Ends a line that introduces someone else's words. */
  introducesPaste: RegExp;
  /** In a heading or a label, shows that what follows is told and not ordered: "Steps to reproduce". */
  introducesAccount: RegExp;
  /** A whole clause that takes back what came before it: "scratch that". */
  retracts?: RegExp;
  /** Makes an exception, which a grant to remove a whole folder or every change would not keep: "but keep…". */
  spares?: RegExp;
  /** Shows that the work goes on a branch that is yet to be made. */
  newBranch?: RegExp;
  /** More than one pull request, issue or branch. */
  several: RegExp;
  forEach: RegExp;
  /** Show where a comment goes. */
  aboutPullRequest: RegExp;
  aboutIssue: RegExp;

  /** A whole clause that agrees, and one that agrees only to a question, and when the message says no more. */
  yes: RegExp;
  weakYes: RegExp;
  /** May follow a yes, but is none. */
  thanks: RegExp;
  /** Takes back or narrows a yes. */
  objection: RegExp;
  /** A whole clause that asks for the same once more. */
  retry: RegExp;
  /** Agrees to an offer of this operation by repeating its verb: "post it". */
  echoes: Partial<Record<Operation, RegExp>>;
  /** Picks one of the agent's options, whose number or letter is its group. */
  choice: RegExp;
  /** Shows that the agent is passing on the guard's question. */
  approval: RegExp;
  /** A whole sentence that asks for no more than a yes: "Shall I run it?", "Please confirm." */
  bareQuestion?: RegExp;
  /** The agent proposes something else than what was refused. */
  instead: RegExp;

  requests: Phrases<Operation>;
  /** Requests without a verb, which count first in a message or after another request: "push + draft PR". */
  verbless: Phrases<Operation>;
  /** Asks for something to be made, so that a verbless request can follow: "create a branch and a PR". */
  makes: RegExp;
  /** Limits after `forbids`. Each must rule out the whole operation, or name what it rules out. */
  forbidden: Phrases<Limited>;
  /** Limits that need no "don't": "review only". */
  limits: Phrases<Limited>;
  /** A limit on edits that does not say of what: "read-only", "do not modify". It may be about something just named. */
  bareLimit?: RegExp;
  /** Shows that the task is to look, which makes a bare limit one on the whole task. */
  looks?: RegExp;
  /** A limit on edits that is about code alone. */
  aboutCode: RegExp;
  /** Orders to write the paths that they name. */
  writes: Phrase[];
}

/** A phrase with which a clause starts. It never ends inside a word. */
export function starts(template: TemplateStringsArray, ...parts: string[]): Phrase {
  return { says: pattern`^(?:${String.raw(template, ...parts)})(?!\B[a-z])` };
}

export function given(context: RegExp, phrase: Phrase): Phrase {
  return { ...phrase, given: context };
}
