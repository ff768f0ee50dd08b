name: Execution Fidelity Guard
description: Checks a pull request's commits against the contract at its base, and writes an account to the job's summary.
inputs:
  base:
    description: The branch or commit that the checked-out one will be merged into. Its history must have been fetched.
    default: ${{ github.event.pull_request.base.sha }}
runs:
  using: composite
  steps:
    - name: Build efg
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --silent
    - name: Verify
      shell: bash
      env:
        BASE: ${{ inputs.base }}
      run: |
        set -o pipefail
        node "$GITHUB_ACTION_PATH/plugins/execution-fidelity-guard/bin/efg.mjs" verify --base "$BASE" --markdown | tee -a "$GITHUB_STEP_SUMMARY"
