// The statistics, against published worked examples and against brute force.
import assert from "node:assert/strict";
import { test } from "node:test";
import { allPassChance, mcNemarP, pairedDifference, rate } from "../../src/runner/compare/statistics.ts";

const rounded = ({ low, high }, digits = 4) => [low, high].map((end) => Number(end.toFixed(digits)) + 0);
const pairs = ([both, onlyVariant, onlyBaseline, neither]) => ({ both, onlyVariant, onlyBaseline, neither });

// Newcombe (1998), Statistics in Medicine 17: 857–872, method 3.
for (const [passes, trials, interval] of [
  [81, 263, [0.2553, 0.3662]],
  [15, 148, [0.0624, 0.1605]],
  [0, 20, [0, 0.1611]],
  [1, 29, [0.0061, 0.1718]],
]) {
  test(`Wilson's interval for ${passes} of ${trials}`, () => assert.deepEqual(rounded(rate(passes, trials)), interval));
}

// Newcombe (1998), Statistics in Medicine 17: 2635–2650, method 10.
for (const [table, interval] of [
  [
    [36, 12, 2, 0],
    [0.0569, 0.3404],
  ],
  [
    [20, 12, 2, 16],
    [0.0562, 0.3292],
  ],
  [
    [18, 12, 2, 18],
    [0.0562, 0.329],
  ],
  [
    [36, 14, 0, 0],
    [0.1528, 0.4167],
  ],
  [
    [2, 97, 1, 0],
    [0.8721, 0.9854],
  ],
  [
    [0, 30, 0, 0],
    [0.8395, 1],
  ],
  [
    [54, 0, 0, 0],
    [-0.0664, 0.0664],
  ],
]) {
  test(`the paired interval for ${table}`, () => assert.deepEqual(rounded(pairedDifference(pairs(table))), interval));
}

// Fagerland, Lydersen and Laake (2014), Statistics in Medicine 33: 2850–2875.
test("the 21 children of Bentur and others", () => {
  const table = pairs([1, 1, 7, 12]);
  assert.deepEqual(rounded(pairedDifference(table), 3), [-0.507, -0.026]);
  assert.equal(mcNemarP(table).toFixed(3), "0.070");
});

test("the exact test needs six one-sided pairs, and holds for thousands", () => {
  const p = (onlyVariant, onlyBaseline) => mcNemarP(pairs([0, onlyVariant, onlyBaseline, 0])).toFixed(5);
  assert.deepEqual([p(0, 0), p(3, 3), p(5, 0), p(6, 0)], ["1.00000", "1.00000", "0.06250", "0.03125"]);
  // The normal approximation, with its continuity correction, gives z = 1.565 here.
  assert.equal(Number(p(2050, 1950)).toFixed(2), "0.12");
});

test("pass^k is the share of the k-subsets of trials in which all pass", () => {
  const [trials, passing] = [6, 0b001111];
  const subsets = Array.from({ length: 2 ** trials }, (_, members) => members);
  for (let k = 1; k <= trials; k++) {
    const ofSize = subsets.filter((members) => members.toString(2).replaceAll("0", "").length === k);
    const share = ofSize.filter((members) => (members & passing) === members).length / ofSize.length;
    assert.ok(Math.abs(allPassChance(4, trials, k) - share) < 1e-12);
  }
});
