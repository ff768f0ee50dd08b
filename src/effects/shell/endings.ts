// Tells from syntax alone how a piece of code ends, which decides what an exit status proves.
import type { AndOr, CompoundList, PipelineNode, Statement } from "unbash";

/** `aborts` ends the shell with a failure, `fails` gives a failure, `leaves` skips what follows with any status. */
export type Ending = "aborts" | "fails" | "leaves" | undefined;

export function isFailureStatus(word: string | undefined): boolean {
  return /^\d+$/.test(word ?? "") && Number(word) % 256 !== 0;
}

function keepsStatus(node: PipelineNode | AndOr): boolean {
  if (node.type !== "Command" || node.name?.text !== "exit") return false;
  return /^(?:|\$\?|"\$\?")$/.test(node.args[0]?.text ?? "");
}

/** Whether the statement ends the shell with the status of the one before it. */
export function passesStatusOn(statement: Statement): boolean {
  return !statement.background && keepsStatus(statement.command);
}

/** For code that runs after a failure, such as the right side of `||`. */
export function endingOf(node: PipelineNode | AndOr | CompoundList): Ending {
  if (node.type !== "CompoundList" && keepsStatus(node)) return "aborts";
  return lastEnding(node);
}

function mayLeave({ command }: Statement): boolean {
  if (command.type === "Command") return /^(?:exit|return|exec|break|continue)$/.test(command.name?.text ?? "");
  return command.type !== "Pipeline" || command.commands.length === 1;
}

function lastEnding(node: PipelineNode | AndOr | CompoundList): Ending {
  if (node.type === "BraceGroup") return lastEnding(node.body);
  if (node.type === "CompoundList") {
    const last = node.commands.at(-1);
    const ending = last && !last.background ? lastEnding(last.command) : undefined;
    if (!node.commands.slice(0, -1).some(mayLeave)) return ending;
    return ending === "aborts" ? "leaves" : undefined;
  }
  if (node.type === "Subshell") return /aborts|fails/.test(lastEnding(node.body) ?? "") ? "fails" : undefined;
  if (node.type !== "Command") return undefined;
  const name = node.name?.text;
  const isFailure = isFailureStatus(node.args[0]?.text);
  if (name === "exit") return isFailure ? "aborts" : "leaves";
  if (name === "return") return isFailure ? "fails" : "leaves";
  return name === "false" ? "fails" : undefined;
}
