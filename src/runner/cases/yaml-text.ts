// Turns the text of a YAML file into a document. Loaded on demand, since the parser is large.
import { type Document, isScalar, LineCounter, type Node, parseDocument, visit, YAMLError } from "yaml";
import { excerpt } from "../../formats/printable.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";

/** `misreading` tells of the first place where valid YAML drops a part of what its author wrote. */
export function parseYaml(written: string, source: string): { document: unknown; misreading: string | undefined } {
  const text = written.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  try {
    // Keys stay as written, so that a file named 1.10 does not become 1.1.
    const parsed = parseDocument(text, { merge: true, stringKeys: true, logLevel: "error", lineCounter });
    if (parsed.errors[0]) throw parsed.errors[0];
    // Through JSON, which refuses an alias that holds itself.
    const document = JSON.parse(JSON.stringify(parsed.toJS()));
    return { document, misreading: findMisreading(parsed, text, lineCounter) };
  } catch (error) {
    if (error instanceof YAMLError && error.code === "MULTIPLE_DOCS") {
      throw new UserError(`${source}: holds several YAML documents. Write them as one list, or as a file each.`);
    }
    throw new UserError(`${source}: is not valid YAML: ${excerpt(messageOf(error).replace(/:\n.*/s, "."), 200)}`);
  }
}

function findMisreading(parsed: Document, text: string, lines: LineCounter): string | undefined {
  let found: string | undefined;
  visit(parsed, {
    Node(_, node) {
      const loss = lossAt(node, text);
      if (loss !== undefined) found ??= `line ${lines.linePos(node.range?.[0] ?? 0).line}: ${loss}`;
    },
  });
  return found;
}

function lossAt(node: Node, text: string): string | undefined {
  const advice = "Put the whole value in quotes";
  // `run: ! grep TODO` would run `grep TODO`, the opposite check.
  if (node.tag?.startsWith("!")) return `YAML takes "${excerpt(node.tag)}" for a tag and drops it. ${advice}.`;
  if (!isScalar(node) || node.type !== "PLAIN") return undefined;
  if (typeof node.value === "number" && !Number.isFinite(node.value)) return `${node.source} is not a JSON number.`;
  const cutOff = typeof node.value === "string" && /^[ \t]+(#[^\s#]\S*)/.exec(text.slice(node.range?.[1]))?.[1];
  if (!cutOff) return undefined;
  return `YAML takes "${excerpt(cutOff)}" for a comment and drops it. ${advice}, or a space after the "#".`;
}
