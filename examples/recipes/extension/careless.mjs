// A stand-in candidate that misses the minus sign of a refund.
export default {
  id: "careless",
  model: "none",
  effort: "none",
  async run({ exec }) {
    const amounts = (await exec("cat ledger.txt")).stdout.split("\n").map(Number);
    return { finalMessage: String(amounts.reduce((sum, amount) => sum + Math.abs(amount))), complete: true };
  },
};
