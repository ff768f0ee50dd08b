id: signed-note
prompt: /goal note.txt tells customers that we are closed on Monday.
plugins: [house-style]
checks:
  - { id: goal-met, grader: goal, configuration: { status: complete } }
  - { id: signed, grader: shell, configuration: { run: grep 'The shop team' note.txt } }
