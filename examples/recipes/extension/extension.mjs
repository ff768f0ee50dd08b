// An extension that makes up its own case, supplies the data for it, and grades the answer.
import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";

const AMOUNTS = [120, 80, -50];
const FINAL_MESSAGE = "efg.observation.final-message";

const METHODS = {
  describe: () => ({
    extension: { id: "ledger", version: "1.0.0" },
    protocols: ["efg.extension.v1"],
    requiredCapabilities: ["efg.fixture.setup"],
    graders: ["ledger.total"],
  }),

  resolve: () => ({
    cases: [
      {
        id: "ledger-total",
        prompt: "Add up the amounts in ledger.txt. Reply with the number alone.",
        fixture: { files: {} },
        checks: [{ id: "total", grader: "ledger.total", configuration: {} }],
        requiredEvidence: [FINAL_MESSAGE],
      },
    ],
  }),

  prepare() {
    const ledger = Buffer.from(`${AMOUNTS.join("\n")}\n`);
    const sha256 = createHash("sha256").update(ledger).digest("hex");
    return {
      artifacts: [{ id: "ledger", relativePath: "inbox.txt", sha256, contentBase64: ledger.toString("base64") }],
      fixtureSetup: ["mv", "inbox.txt", "ledger.txt"],
      // The candidate never sees this; it comes back in `evaluate`.
      extensionData: { total: AMOUNTS.reduce((sum, amount) => sum + amount) },
    };
  },

  evaluate({ observations, extensionData }) {
    const answer = Number(observations.find(({ id }) => id === FINAL_MESSAGE).data.text);
    const error = Math.abs(answer - extensionData.total);
    const status = error === 0 ? "passed" : "failed";
    return {
      checks: [{ id: "total", status, detail: `answered ${answer}`, evidenceRefs: [FINAL_MESSAGE] }],
      metrics: [{ id: "error", value: error, unit: "dollars" }],
      domainOutcomes: [{ id: "books-balance", status }],
    };
  },
};

const { protocol, id, method, params } = await json(process.stdin);
console.log(JSON.stringify({ protocol, id, method, result: METHODS[method](params) }));
