# The scripted model signs only if the plugin's SessionStart hook told it how.
steps:
  - { write: note.txt, content: "We are closed on Monday.\n" }
  - { shell: echo 'The shop team' >> note.txt, ifSeen: Sign every note }
  - { goal: complete }
  - { say: The note is written. }
