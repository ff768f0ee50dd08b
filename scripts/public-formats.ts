// Every public format, by the name of its file in schemas/.
import * as z from "zod/mini";

const FORMATS: Record<string, z.ZodMiniType> = {};

export function jsonSchemas(): Map<string, string> {
  const render = (schema: z.ZodMiniType) => `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`;
  return new Map(Object.entries(FORMATS).map(([name, schema]) => [`${name}.schema.json`, render(schema)]));
}
