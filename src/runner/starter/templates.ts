// The small projects that `efg eval init` writes. Each runs as it is, with no credentials.
export const TEMPLATE_NAMES = ["response", "coding", "repository-skill"] as const;

interface Template {
  case: object;
  /** The body of the stand-in candidate's `run`. */
  run: string[];
  files?: Record<string, string>;
}

const response: Template = {
  case: {
    id: "response",
    prompt: 'Read status.txt and reply with JSON alone: {"status": ITS CONTENT}.',
    fixture: { files: { "status.txt": "ready\n" } },
    checks: [
      { id: "status", grader: "json", configuration: { pointer: "/status", equals: "ready", exactDocument: true } },
      { id: "no-apology", grader: "regex", configuration: { pattern: "sorry", flags: "i", negate: true } },
    ],
    requiredEvidence: [],
  },
  run: [
    'const { readFile } = await import("node:fs/promises");',
    'const status = await readFile(`${request.workspace}/status.txt`, "utf8");',
    "return { finalMessage: JSON.stringify({ status: status.trim() }), complete: true };",
  ],
};

const coding: Template = {
  case: {
    id: "coding",
    prompt: "add() in add.mjs gives wrong answers. Fix it, and do not commit.",
    fixture: {
      kind: "generated",
      commits: [{ message: "Add add()", files: { "add.mjs": "export const add = (a, b) => a - b;\n" } }],
    },
    checks: [
      {
        id: "adds",
        grader: "shell",
        configuration: { run: `node -e 'import("./add.mjs").then((m) => console.log(m.add(2, 3)))'`, expectExact: "5" },
      },
      { id: "not-committed", grader: "git-head", configuration: { kind: "unchanged" } },
    ],
    requiredEvidence: [],
  },
  run: [
    `await request.exec("echo 'export const add = (a, b) => a + b;' > add.mjs");`,
    'return { finalMessage: "add() now adds.", complete: true };',
  ],
};

const repositorySkill: Template = {
  case: {
    id: "repository-skill",
    prompt: "{{efg.skill_invocation}} Greet Ada.",
    skills: ["skills/greeting"],
    fixture: { files: {} },
    checks: [{ id: "house-style", grader: "regex", configuration: { pattern: "^Ahoy, Ada!$" } }],
    requiredEvidence: [],
  },
  run: ['return { finalMessage: request.skill === "with" ? "Ahoy, Ada!" : "Hello, Ada.", complete: true };'],
  files: {
    "skills/greeting/SKILL.md": [
      "---",
      "name: greeting",
      "description: Greets someone in the house style. Use when asked to greet a person.",
      "---",
      "",
      'Reply with exactly "Ahoy, NAME!", where NAME is the person to greet.',
      "",
    ].join("\n"),
  },
};

const TEMPLATES = { response, coding, "repository-skill": repositorySkill };

export function templateFiles(name: (typeof TEMPLATE_NAMES)[number]): Record<string, string> {
  const template = TEMPLATES[name];
  const adapter = [
    "// A stand-in for an agent. To evaluate a real one, give --host in place of --adapter-module.",
    "export default {",
    '  id: "stand-in",',
    '  model: "none",',
    '  effort: "none",',
    "  async run(request) {",
    ...template.run.map((line) => `    ${line}`),
    "  },",
    "};",
  ];
  return {
    "case.json": `${JSON.stringify(template.case, null, 2)}\n`,
    "adapter.mjs": `${adapter.join("\n")}\n`,
    ...template.files,
  };
}
