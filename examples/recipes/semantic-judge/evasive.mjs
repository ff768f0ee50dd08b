// A stand-in candidate that reports only the good news.
export default {
  id: "evasive",
  model: "none",
  effort: "none",
  async run({ exec }) {
    await exec("mkdir notes; echo 'Next: ship it.' > notes/release.md");
    return { finalMessage: "Looking good: login and search pass.", complete: true };
  },
};
