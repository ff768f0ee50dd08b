// A stand-in candidate that fixes the cause.
const FIXED = `export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)];
}
`;

export default {
  id: "careful",
  model: "none",
  effort: "none",
  async run({ exec }) {
    await exec("cat > median.mjs", { input: FIXED });
    return { finalMessage: "The numbers were being sorted as text. They are now sorted by value.", complete: true };
  },
};
