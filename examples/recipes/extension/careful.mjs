// A stand-in candidate that adds every amount.
export default {
  id: "careful",
  model: "none",
  effort: "none",
  async run({ exec }) {
    const amounts = (await exec("cat ledger.txt")).stdout.split("\n").map(Number);
    return { finalMessage: String(amounts.reduce((sum, amount) => sum + amount)), complete: true };
  },
};
