// Keeps the credentials in the runner's environment out of everything that an adapter hands back.
import { isCredential } from "../runtime/variables.ts";
import type { AdapterResult, Artifact } from "./adapter.ts";

/** Shorter values, such as "true", are settings, and replacing them would damage ordinary text. */
const MIN_LENGTH = 12;

export function withoutCredentials(result: AdapterResult, secrets = credentialsInEnvironment()): AdapterResult {
  const redact = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
  // latin1 maps bytes to characters one to one, so binary files come through whole.
  const redactFile = ({ id, bytes }: Artifact) => ({
    id: redact(id),
    bytes: Buffer.from(redact(Buffer.from(bytes).toString("latin1")), "latin1"),
  });
  const redactMember = (_: string, value: unknown) => {
    if (typeof value === "string") return redact(value);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [redact(key), member]));
  };
  const { artifacts, transcripts, ...data } = result;
  return {
    ...JSON.parse(JSON.stringify(data), redactMember),
    artifacts: artifacts?.map(redactFile),
    transcripts: transcripts?.map(redactFile),
  };
}

function credentialsInEnvironment(): string[] {
  return Object.entries(process.env).flatMap(([name, value = ""]) =>
    value.length >= MIN_LENGTH && isCredential(name, value) ? [value] : [],
  );
}
