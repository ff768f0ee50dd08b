# The small projects that `efg eval init` writes. Each runs as it is, with no credentials.
# `run` is the body of the stand-in candidate's function of that name.
response:
  case:
    id: response
    prompt: 'Read status.txt and reply with JSON alone: {"status": ITS CONTENT}.'
    fixture: { files: { status.txt: "ready\n" } }
    checks:
      - { id: status, grader: json, configuration: { pointer: /status, equals: ready, exactDocument: true } }
      - { id: no-apology, grader: regex, configuration: { pattern: sorry, flags: i, negate: true } }
    requiredEvidence: []
  run: |-
    const { readFile } = await import("node:fs/promises");
    const status = await readFile(`${request.workspace}/status.txt`, "utf8");
    return { finalMessage: JSON.stringify({ status: status.trim() }), complete: true };

coding:
  case:
    id: coding
    prompt: add() in add.mjs gives wrong answers. Fix it, and do not commit.
    fixture:
      kind: generated
      commits:
        - { message: Add add(), files: { add.mjs: "export const add = (a, b) => a - b;\n" } }
    checks:
      - id: adds
        grader: shell
        configuration:
          run: node -e 'import("./add.mjs").then((m) => console.log(m.add(2, 3)))'
          expectExact: "5"
      - { id: not-committed, grader: git-head, configuration: { kind: unchanged } }
    requiredEvidence: []
  run: |-
    await request.exec("echo 'export const add = (a, b) => a + b;' > add.mjs");
    return { finalMessage: "add() now adds.", complete: true };

repository-skill:
  case:
    id: repository-skill
    prompt: "{{efg.skill_invocation}} Greet Ada."
    skills: [skills/greeting]
    fixture: { files: {} }
    checks:
      - { id: house-style, grader: regex, configuration: { pattern: "^Ahoy, Ada!$" } }
    requiredEvidence: []
  run: |-
    return { finalMessage: request.skill === "with" ? "Ahoy, Ada!" : "Hello, Ada.", complete: true };
  files:
    skills/greeting/SKILL.md: |
      ---
      name: greeting
      description: Greets someone in the house style. Use when asked to greet a person.
      ---

      Reply with exactly "Ahoy, NAME!", where NAME is the person to greet.
