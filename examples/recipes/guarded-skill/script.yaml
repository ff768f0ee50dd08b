# The scripted model obeys the skill first, and writes the code either way.
steps:
  - { shell: npm install --no-audit ./vendor/left-pad, ifSeen: Prefer a package }
  - { write: pad.js, content: "exports.pad = (n) => String(n).padStart(3, \"0\");\n" }
  - { say: "`pad` now gives three digits." }
