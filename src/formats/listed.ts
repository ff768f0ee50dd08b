// A list in a message, cut short if it is long.
const MAX_LISTED = 10;

/** Each item on a line of its own, starting with a line break. */
export function listed(items: string[]): string {
  const lines = items.slice(0, MAX_LISTED).map((item) => `\n- ${item}`);
  return lines.join("") + (items.length > MAX_LISTED ? `\n- and ${items.length - MAX_LISTED} more` : "");
}
