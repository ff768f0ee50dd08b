// PRIVACY.md keeps up with what is stored.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as z from "zod/mini";
import { checkpoint, receipt } from "../../src/store/records.ts";
import { repository } from "../support/scratch.ts";

function fieldsOf(schema) {
  const members = Object.entries(schema.properties ?? schema.items?.properties ?? {});
  return members.flatMap(([name, member]) => [name, ...fieldsOf(member)]);
}

test("every field of a record is listed in PRIVACY.md", () => {
  const page = readFileSync(join(repository, "PRIVACY.md"), "utf8");
  const fields = [...fieldsOf(z.toJSONSchema(receipt)), ...Object.keys(checkpoint.shape)];
  assert.ok(fields.includes("attestation"));
  assert.deepEqual(
    fields.filter((name) => !page.includes(`\`${name}\``)),
    [],
  );
});
