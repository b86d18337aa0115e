name: oddsmith
description: Check the odds in scripts and rulebook drafts, and show what a pull request moves
branding:
  icon: percent
  color: purple

inputs:
  paths:
    description: The scripts, drafts and folders to check, one on each line
    default: .
  strict:
    description: Fail on warnings too (true or false)
    default: "false"
  diff:
    description: Put what a pull request moves on the summary page (true or false)
    default: "true"
  version:
    description: The release to fetch, such as 0.1.0. By default, the one that this action belongs to
    default: ""
  releases:
    description: The address that holds a folder for each release's tag. By default, that of this action's repository
    default: ""

runs:
  using: composite
  steps:
    # Inputs travel in the environment, so that no shell ever reads one as code.
    - shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_RELEASES: ${{ inputs.releases }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/run"
