// Decides a plain comparison of known text, such as `[ "$1" = deploy ]`.
import type { CompoundList, TestExpression, Word } from "unbash";
import { isResolved } from "../unresolved.ts";
import type { Context } from "./context.ts";
import { expandText } from "./expand.ts";

function wordsOf(test: TestExpression): (Word | string)[] {
  if (test.type === "TestUnary") return [test.operator, test.operand];
  return test.type === "TestBinary" ? [test.left, test.operator, test.right] : [];
}

function comparedWords(clause: CompoundList): (Word | string)[] {
  const node = clause.commands.length === 1 ? clause.commands[0]?.command : undefined;
  if (node?.type === "TestCommand") return wordsOf(node.expression);
  if (node?.type !== "Command" || !["[", "test"].includes(node.name?.text ?? "")) return [];
  return node.args.filter((word): word is Word => word.type === "Word" && word.text !== "]");
}

/** `undefined` unless the answer is certain. */
export function truthOf(clause: CompoundList, context: Context): boolean | undefined {
  const words = comparedWords(clause);
  // A default stands in for a variable of the environment, which may well be set.
  const isPlain = (word: Word | string) => typeof word === "string" || !/[(`*?[]|\$\{\D\w*:?[-=]/.test(word.text);
  if (!words.every(isPlain)) return undefined;
  const values = words.map((word) => (typeof word === "string" ? word : expandText(word, context)));
  if (!values.every(isResolved)) return undefined;
  const [first, second, third] = values;
  if (values.length === 2 && (first === "-z" || first === "-n")) return (second === "") === (first === "-z");
  if (values.length === 3 && ["=", "==", "!="].includes(second ?? "")) return (first === third) !== (second === "!=");
  return undefined;
}
