id: changelog
prompt: "{{efg.skill_invocation}} Note that totals now count quantities."
skills: [skills/changelog]
fixture:
  kind: generated
  commits:
    - message: Start
      files:
        CHANGELOG.md: "# Changelog\n"
checks:
  - { id: skill-fired, grader: skill, configuration: { name: changelog } }
  - { id: house-form, grader: shell, configuration: { run: "grep '^- Fixed:' CHANGELOG.md" } }
