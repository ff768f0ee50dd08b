// Interleaved rounds, and the figures that the benchmark reports.
export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? Number.NaN;
}

export const median = (values: number[]) => percentile(values, 0.5);

/** Each value less the one in the same place of `bases`. */
export function differences(values: number[], bases: number[]): number[] {
  return values.map((value, index) => value - (bases[index] ?? Number.NaN));
}

export async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

type Sampler = (round: number) => Promise<number | number[]>;

/** Every variant runs once in each round, in a rotating order, so that a busy moment hits all alike. */
export async function interleave<Name extends string>(rounds: number, variants: Record<Name, Sampler>) {
  const names = Object.keys(variants) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;
  for (let round = 0; round < rounds; round++) {
    const turn = round % names.length;
    for (const name of [...names.slice(turn), ...names.slice(0, turn)]) {
      samples[name].push(...[await variants[name](round)].flat());
    }
  }
  return samples;
}
