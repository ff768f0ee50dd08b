// Writes schemas/ from the zod definitions.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonSchemas } from "./public-formats.ts";

const folder = join(import.meta.dirname, "..", "schemas");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
for (const [name, text] of jsonSchemas()) writeFileSync(join(folder, name), text);
