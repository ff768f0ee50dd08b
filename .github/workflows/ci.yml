name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    name: Whole suite (Linux, Node ${{ matrix.node }})
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        node: ["20.19", "lts/*"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - name: Allow the namespaces that isolate the real hosts
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # scripts/test-tools.ts gets the programs that the tests need with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm test
      - run: npm run test:slow

  # The real hosts are isolated with Linux namespaces, and many other tests need Linux's programs or paths.
  other-systems:
    name: Build and use (${{ matrix.os }}, Node ${{ matrix.node }})
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        node: ["20.19", "lts/*"]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci
      - run: npm run lint
      - name: Test the parts that depend on no system
        run: npx tsx scripts/test.ts test/contract test/evidence
      - name: Test the parts that need POSIX paths
        if: runner.os == 'macOS'
        run: npx tsx scripts/test.ts test/engine test/store
      - name: Install the package
        run: |
          npm pack
          npm install --global ./execution-fidelity-guard-*.tgz
      - name: Have it refuse a command
        working-directory: ${{ runner.temp }}
        run: |
          efg demo
          efg init --preset no-local-install --mode balanced
          node -p 'JSON.stringify({
            hook_event_name: "PreToolUse", session_id: "ci", cwd: process.cwd(),
            tool_name: "Bash", tool_input: { command: "npm install zod" },
          })' | efg hook --host claude | grep 'forbids this'
          efg receipts verify --session ci
