# The scripted model uses the house form only if the host really gave it the skill.
steps:
  - shell: "echo '- Fixed: totals count quantities.' >> CHANGELOG.md"
    ifSeen: what a user will notice
  - shell: "echo 'fixed the totals' >> CHANGELOG.md"
    unlessSeen: what a user will notice
  - say: I have noted it.

# For the skill's own evals/evals.json.
cases:
  changelog-1:
    steps:
      - skill: changelog
      - shell: "echo '- Fixed: totals count quantities.' >> evals/files/CHANGELOG.md"
        ifSeen: what a user will notice
      - say: I have noted it.
    semantic:
      - say: '{"checks": [{"id": "assertion-1", "verdict": "pass", "reason": "The line is there."}]}'
        ifSeen: "- Fixed: totals"
      - say: '{"checks": [{"id": "assertion-1", "verdict": "fail", "reason": "There is no such line."}]}'
