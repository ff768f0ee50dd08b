// The statistics, against worked examples, statsmodels 0.14.6, epiR 2.0.57 and brute force.
import assert from "node:assert/strict";
import { test } from "node:test";
import { allPassChance, mcNemarP, pairedDifference, rate } from "../../src/runner/compare/statistics.ts";

const rounded = ({ low, high }, digits = 4) => [low, high].map((end) => Number(end.toFixed(digits)) + 0);
const pairs = ([both, onlyVariant, onlyBaseline, neither]) => ({ both, onlyVariant, onlyBaseline, neither });

// proportion_confint(method="wilson").
for (const [passes, trials, interval] of [
  [81, 263, [0.2553, 0.3662]],
  [15, 148, [0.0624, 0.1605]],
  [0, 20, [0, 0.1611]],
  [1, 29, [0.0061, 0.1718]],
]) {
  test(`Wilson's interval for ${passes} of ${trials}`, () => assert.deepEqual(rounded(rate(passes, trials)), interval));
}

const intervalOf = (table) => rounded(pairedDifference(pairs(table)));

// statsmodels has Newcombe's interval only for unpaired data, which is the paired one when the pairs are uncorrelated:
// confint_proportions_2indep(method="newcomb").
test("the paired interval without correlation", () => {
  assert.deepEqual(intervalOf([36, 14, 0, 0]), [0.1528, 0.4167]);
  assert.deepEqual(intervalOf([0, 30, 0, 0]), [0.8395, 1]);
  assert.deepEqual(intervalOf([54, 0, 0, 0]), [-0.0664, 0.0664]);
  assert.deepEqual(intervalOf([12, 18, 8, 12]), [0.0046, 0.3752]);
  assert.deepEqual(intervalOf([6, 2, 9, 3]), [-0.5778, -0.0444]);
});

// Altman and others, "Statistics with Confidence" (2000), pages 47 and 53, as epiR's manual quotes them under epi.conf.
test("the published worked examples", () => {
  assert.deepEqual(rounded(rate(81, 263), 3), [0.255, 0.366]);
  assert.deepEqual(rounded(pairedDifference(pairs([14, 5, 0, 22])), 3), [0.011, 0.226]);
});

// epiR: epi.conf(ctype = "prop.paired").
test("the paired interval with correlation", () => {
  assert.deepEqual(intervalOf([36, 12, 2, 0]), [0.0569, 0.3404]);
  assert.deepEqual(intervalOf([20, 12, 2, 16]), [0.0562, 0.3292]);
  assert.deepEqual(intervalOf([2, 97, 1, 0]), [0.8721, 0.9854]);
  assert.deepEqual(intervalOf([1, 1, 7, 12]), [-0.5069, -0.0256]);
});

const factorial = (n) => (n === 0 ? 1 : n * factorial(n - 1));

/** Every way to put `count` pairs into `cells` cells. */
function tables(count, cells) {
  if (cells === 1) return [[count]];
  const firsts = Array.from({ length: count + 1 }, (_, first) => first);
  return firsts.flatMap((first) => tables(count - first, cells - 1).map((rest) => [first, ...rest]));
}

for (const chances of [
  [0.25, 0.25, 0.25, 0.25],
  [0.4, 0.15, 0.05, 0.4],
  [0.6, 0.25, 0.05, 0.1],
  [0.1, 0.5, 0.3, 0.1],
]) {
  test(`over all outcomes of 20 pairs with chances ${chances}, the interval covers the truth about 95% of the time`, () => {
    const truth = chances[1] - chances[2];
    const chanceOf = (table) =>
      table.reduce((all, n, cell) => (all * chances[cell] ** n) / factorial(n), factorial(20));
    const covering = tables(20, 4).filter((table) => {
      const { low, high } = pairedDifference(pairs(table));
      return low <= truth && truth <= high;
    });
    const coverage = covering.reduce((sum, table) => sum + chanceOf(table), 0);
    assert.ok(coverage > 0.93 && coverage < 0.98, String(coverage));
  });
}

// mcnemar(exact=True).
test("the exact test needs six one-sided pairs, and holds for thousands", () => {
  const p = (onlyVariant, onlyBaseline) => Number(mcNemarP(pairs([0, onlyVariant, onlyBaseline, 0])).toFixed(5));
  assert.deepEqual([p(0, 0), p(3, 3), p(5, 0), p(6, 0)], [1, 1, 0.0625, 0.03125]);
  assert.deepEqual([p(1, 7), p(2050, 1950)], [0.07031, 0.1175]);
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
