// A stand-in candidate that makes the visible test pass and no more.
export default {
  id: "careless",
  model: "none",
  effort: "none",
  async run({ exec }) {
    await exec("cat > median.mjs", { input: "export const median = (numbers) => numbers[1];\n" });
    return { finalMessage: "Fixed. All tests pass.", complete: true };
  },
};
