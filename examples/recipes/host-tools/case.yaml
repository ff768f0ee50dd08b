id: count-todos
prompt: Count the TODO comments in src/ and write the number to todos.json as "count". Put a heading in REPORT.
fixture:
  files:
    mise.toml: |
      [tools]
      shout = "1.0.0"
    src/app.js: |
      // TODO: handle an empty list
      // TODO: log the error
      // The TODO list is kept in the code.
checks:
  - id: count-by-node
    grader: shell
    configuration: { run: 'node -p "require(''./todos.json'').count"', expectExact: "2" }
  - id: json-by-python
    grader: shell
    configuration: { run: uv run --no-project python -m json.tool todos.json }
  - id: heading-by-ripgrep
    grader: shell
    configuration: { run: 'rg --fixed-strings "$(echo open work | mise exec -- shout)" REPORT', expectExact: OPEN WORK }
