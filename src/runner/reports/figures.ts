// How figures are added up and written. What was not measured stays unknown.
type Figure = number | null;

/** A total needs every part: a sum that skipped the unknown ones would look cheaper than the truth. */
export function total(figures: Figure[]): Figure {
  if (figures.length === 0) return null;
  return figures.reduce((sum, figure) => (sum === null || figure === null ? null : sum + figure), 0);
}

function unlessUnknown(write: (figure: number) => string): (figure: Figure) => string {
  return (figure) => (figure === null ? "unknown" : write(figure));
}

export const duration = unlessUnknown((ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`));
export const amount = unlessUnknown((count) => count.toLocaleString("en-US", { maximumFractionDigits: 2 }));
export const dollars = unlessUnknown((usd) => `$${usd.toFixed(4)}`);
export const percent = unlessUnknown((rate) => `${Number((rate * 100).toFixed(1))}%`);

/** A difference between two rates, in percentage points and with its sign. */
export function points(difference: number): string {
  return (difference * 100).toLocaleString("en-US", { maximumFractionDigits: 1, signDisplay: "exceptZero" });
}
