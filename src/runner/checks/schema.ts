// The `schema` check: the answer fits a JSON Schema (2020-12). Loaded on demand, since ajv is large.
import { Ajv2020 } from "ajv/dist/2020.js";
import { excerpt } from "../../formats/printable.ts";
import { type CheckOutcome, type Configuration, failed, passed } from "./check-format.ts";
import { readJsonAnswer } from "./json.ts";
import { checkedPattern, withTimeLimit } from "./patterns.ts";

type Schema = Configuration<"schema">["schema"];

const DIALECT = "https://json-schema.org/draft/2020-12/schema";

/** Shared, because compiling the dialect's own schema is the slow part. */
const dialect = new Ajv2020({ validateFormats: false });

export function compileSchema(schema: Schema) {
  if (typeof schema === "object" && ![undefined, DIALECT, `${DIALECT}#`].includes(schema.$schema as string)) {
    throw new Error(`"$schema" must be "${DIALECT}", or be left out.`);
  }
  dialect.validateSchema(schema, true);
  const validate = newCompiler().compile(schema);
  if ("$async" in validate) throw new Error('"$async" schemas are not supported.');
  return validate;
}

/** One for each schema, so that a schema can refer to itself and two can have the same `$id`. */
function newCompiler(): Ajv2020 {
  const ajv = new Ajv2020({
    validateSchema: false,
    validateFormats: false,
    // Otherwise every object would have a "constructor".
    ownProperties: true,
    // ajv resolves anchors, but does not list the keyword as known.
    keywords: ["$anchor"],
    // ajv wants a `code` only for validators that it writes to a file.
    code: { regExp: Object.assign((pattern: string, flags: string) => checkedPattern(pattern, flags), { code: "" }) },
    strictSchema: "log",
    logger: { log() {}, warn: refuseUnknownKeyword, error() {} },
  });
  return ajv.removeKeyword("multipleOf").addKeyword({
    keyword: "multipleOf",
    type: "number",
    validate: divides,
    errors: false,
    error: { message: ({ schema }) => `must be a multiple of ${schema}` },
  });
}

/** A misspelt "required" would pass everything. ajv's other warnings are about schemas that are valid. */
function refuseUnknownKeyword(warning: unknown): void {
  const keyword = /unknown keyword: "(?!x-).*/.exec(String(warning));
  if (keyword) throw new Error(`the schema has an ${keyword[0]}. Correct it, or start its name with "x-".`);
}

/** In binary, 19.99 / 0.01 is not quite 1999, and ajv's own keyword fails it. */
function divides(divisor: number, value: number): boolean {
  if (Number.isInteger(divisor)) return value % divisor === 0;
  return Number.isInteger(Number((value / divisor).toPrecision(15)));
}

export function gradeSchema(answer: string, { schema, exactDocument }: Configuration<"schema">): CheckOutcome {
  const document = readJsonAnswer(answer, exactDocument);
  if (document.kind === "absent") return failed(document.reason);
  const validate = compileSchema(schema);
  if (withTimeLimit(() => validate(document.value))) return passed("the answer fits the schema");
  return failed(excerpt(dialect.errorsText(validate.errors, { dataVar: "answer" }), 300));
}
