// Turns the text of a YAML file into a document. Loaded on demand, since the parser is large.
import { parse, YAMLError } from "yaml";
import { excerpt } from "../../formats/printable.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";

export function parseYaml(text: string, source: string): unknown {
  try {
    // Through JSON, which refuses an alias that holds itself.
    return JSON.parse(JSON.stringify(parse(text.replace(/\r\n?/g, "\n"), { merge: true, logLevel: "error" })));
  } catch (error) {
    if (error instanceof YAMLError && error.code === "MULTIPLE_DOCS") {
      throw new UserError(`${source}: holds several YAML documents. Write them as one list, or as a file each.`);
    }
    throw new UserError(`${source}: is not valid YAML: ${excerpt(messageOf(error).replace(/:\n.*/s, "."), 200)}`);
  }
}
