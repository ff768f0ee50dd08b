// The `schema` check: the answer fits a JSON Schema (2020-12). Loaded on demand, since ajv is large.
import { Ajv2020 } from "ajv/dist/2020.js";
import { excerpt } from "../../formats/printable.ts";
import { type Configuration, type Finding, failed, passed } from "./check-format.ts";
import { readJsonAnswer } from "./json-answer.ts";
import { withTimeLimit } from "./patterns.ts";

// Unknown keywords stay errors: a misspelt "required" would otherwise pass everything.
const ajv = new Ajv2020({ addUsedSchema: false, validateFormats: false, allowMatchingProperties: true, logger: false });

export function compileSchema(schema: Configuration<"schema">["schema"]) {
  const validate = ajv.compile(schema);
  if ("$async" in validate) throw new Error('"$async" schemas are not supported.');
  return validate;
}

export function gradeSchema(answer: string, { schema, exactDocument }: Configuration<"schema">): Finding {
  const document = readJsonAnswer(answer, exactDocument);
  if (document.kind === "absent") return failed(document.reason);
  const validate = compileSchema(schema);
  if (withTimeLimit(() => validate(document.value))) return passed("the answer fits the schema");
  return failed(excerpt(ajv.errorsText(validate.errors, { dataVar: "answer" }), 300));
}
