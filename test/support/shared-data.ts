// Recorded payloads and corpora are not ours to ship. Tests that use them run when they lie beside the repository.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { repository } from "./scratch.ts";

export const sharedData = join(repository, "..", "shared");

/** Options for a test that needs them. */
export const withSharedData = { skip: !existsSync(sharedData) && "the recorded data is not here" };
