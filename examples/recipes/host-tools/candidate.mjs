// A stand-in candidate that uses this machine's tools from inside the sandbox.
const WORK = `
count=$(rg --count --no-filename "$TODO_PATTERN" src)
uv run --no-project python -c "import json; print(json.dumps({'count': $count}))" > todos.json
echo open work | mise exec -- shout > REPORT
`;

export default {
  id: "tool-user",
  model: "none",
  effort: "none",
  async run({ exec }) {
    const { exitCode, stderr } = await exec(WORK);
    return { finalMessage: "Counted.", complete: true, executionFailed: exitCode !== 0, failureMessage: stderr };
  },
};
