// The start of the time to replay, as a person types it.
const HOUR = 60 * 60 * 1000;
const UNITS: Record<string, number> = { h: HOUR, d: 24 * HOUR, w: 7 * 24 * HOUR };

/** Only the ISO form is taken for a date, since 01/02/2030 means different days to different people. */
export function parseSince(typed: string, now: number): number | undefined {
  const text = typed.trim();
  const [, amount, unit = ""] = /^(\d{1,5}) *(h|d|w)(?:ours?|ays?|eeks?)?$/.exec(text.toLowerCase()) ?? [];
  if (amount !== undefined) return now - Number(amount) * (UNITS[unit] ?? 0);

  // With no zone, a time is read on the local clock.
  const [, day, clock = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:.+))?$/i.exec(text) ?? [];
  const time = Date.parse(`${day}T${clock}`);
  // JavaScript reads 30 February as a day in March.
  return !Number.isNaN(time) && new Date(`${day}`).toISOString().startsWith(`${day}`) ? time : undefined;
}
