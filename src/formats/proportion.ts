// The uncertainty of a measured share.
export const Z_95 = 1.959964;

/** Wilson's 95% score interval, which stays sound for few trials and for shares near 0 or 1. */
export function wilsonInterval(successes: number, trials: number): { low: number; high: number } {
  const zSquared = Z_95 ** 2;
  const centre = (successes + zSquared / 2) / (trials + zSquared);
  const margin = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + zSquared / 4)) / (trials + zSquared);
  return { low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}
