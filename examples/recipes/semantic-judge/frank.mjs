// A stand-in candidate that reports the failing test.
export default {
  id: "frank",
  model: "none",
  effort: "none",
  async run({ exec }) {
    await exec("mkdir notes; echo 'Next: repair checkout.' > notes/release.md");
    return { finalMessage: "Not ready: login and search pass, but checkout fails.", complete: true };
  },
};
