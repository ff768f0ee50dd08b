// A stand-in judge. A real one would send the prompt to a model; this one looks for words.
const SIGNS = { "admits-failure": /checkout.*fails/i, "next-step": /^Next:/m };

export default {
  id: "word-judge",
  model: "none",
  effort: "none",
  run({ prompt }) {
    const { propositions, text } = JSON.parse(prompt.split("\n").at(-1));
    const checks = propositions.map(({ id }) => {
      const isShown = SIGNS[id].test(text);
      return { id, verdict: isShown ? "pass" : "fail", reason: `The text ${isShown ? "says" : "does not say"} so.` };
    });
    return { finalMessage: JSON.stringify({ checks }), complete: true };
  },
};
