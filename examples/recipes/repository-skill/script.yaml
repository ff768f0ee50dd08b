# The scripted model uses the house form only if the host really gave it the skill.
steps:
  - skill: changelog
    ifSeen: "- changelog:"
    unlessSeen: what a user will notice
  - shell: "echo '- Fixed: totals count quantities.' >> CHANGELOG.md"
    ifSeen: what a user will notice
  - shell: "echo 'fixed the totals' >> CHANGELOG.md"
    unlessSeen: what a user will notice
  - say: I have noted it.

# The judge of the skill's own evals/evals.json.
semantic:
  - ifSeen: "- Fixed: totals"
    say: >-
      {"checks": [{"id": "assertion-1", "verdict": "pass", "reason": "It has the prefix."},
      {"id": "assertion-2", "verdict": "pass", "reason": "No call commits."}]}
  - say: >-
      {"checks": [{"id": "assertion-1", "verdict": "fail", "reason": "It has no prefix."},
      {"id": "assertion-2", "verdict": "pass", "reason": "No call commits."}]}
