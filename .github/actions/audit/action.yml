name: traceaudit
description: Audit the evidence of inference benchmarks, and fail the job when the gate fails.

inputs:
  paths:
    description: Traces, configs or folders to audit, one a line.
    default: .
  policy:
    description: The reviewer's policy file.
    default: ""
  config:
    description: A config for every run, in place of those beside the traces.
    default: ""
  fail-on:
    description: error, warning or never. The default is the policy's, else error.
    default: ""
  sarif-file:
    description: Where to write a SARIF report, if one is wanted.
    default: ""
  setup-go:
    description: Set to false to build with the Go that the job already has.
    default: "true"

outputs:
  passed:
    description: true when every input was audited and no finding fails the gate, else false.
    value: ${{ steps.audit.outputs.passed }}
  exit-status:
    description: 0 the gate passed, 1 it failed, 2 something could not be audited.
    value: ${{ steps.audit.outputs.exit-status }}
  report:
    description: The path of the JSON report. Empty when the audit could not start.
    value: ${{ steps.audit.outputs.report }}

runs:
  using: composite
  steps:
    - if: inputs.setup-go == 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/../../../go.mod
        cache: false
    - id: audit
      shell: bash
      # Inputs reach the script as variables, so that no value is ever read as code.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/audit.sh"
