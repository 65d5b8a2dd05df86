name: Grainline check
description: Says which numbers a pull request, merge group or push will alter or break. A pull request gets one comment, kept up to date.

inputs:
  workspace:
    description: The folder that holds the dbt project or projects.
    default: .
  fail-on:
    description: >-
      The least severity that fails the job: error, warning or note. By default it fails as
      `grainline check` does.
    default: ""
  allow-unknown:
    description: Set to true to pass when an edit cannot be judged.
    default: "false"
  release:
    description: >-
      The path or URL of a Grainline wheel for the runner's platform. Without one, the Action builds
      Grainline, which needs Maven and a JDK 21 or newer.
    default: ""
  token:
    description: A token that may write pull-request comments.
    default: ${{ github.token }}

outputs:
  select:
    description: The models to rebuild, for dbt build --select.
    value: ${{ steps.check.outputs.select }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      # Inputs reach the script as variables, so that they stay text.
      env:
        WORKSPACE: ${{ inputs.workspace }}
        RELEASE: ${{ inputs.release }}
        FAIL_ON: ${{ inputs.fail-on }}
        ALLOW_UNKNOWN: ${{ inputs.allow-unknown }}
        GITHUB_TOKEN: ${{ inputs.token }}
        GRAINLINE_SKIP_WARM_UP: "1"
      run: |
        program=$GITHUB_ACTION_PATH/grainline
        if [[ -n $RELEASE ]]; then
          python3 -m venv "$RUNNER_TEMP/grainline"
          "$RUNNER_TEMP/grainline/bin/pip" install --quiet --no-index -- "$RELEASE"
          program=$RUNNER_TEMP/grainline/bin/grainline
        fi
        "$program" -C "$WORKSPACE" hook github \
          ${FAIL_ON:+--fail-on "$FAIL_ON"} --allow-unknown="$ALLOW_UNKNOWN"
