#!/usr/bin/env bash
# The action's one step: builds traceaudit from the action's checkout, and audits the job's working folder.
set -euo pipefail

scratch="$(mktemp -d "$RUNNER_TEMP/traceaudit.XXXXXX")"

finish() {
	local passed=false report=
	if (($1 == 0)); then passed=true; fi
	if [[ -f "$scratch/report.json" ]]; then report="$scratch/report.json"; fi
	printf 'passed=%s\nexit-status=%s\nreport=%s\n' "$passed" "$1" "$report" >>"$GITHUB_OUTPUT"
	exit "$1"
}

# The job's own Go settings are meant for its own code.
if ! CGO_ENABLED=0 GOWORK=off GOFLAGS='' GOOS='' GOARCH='' \
	go build -C "$GITHUB_ACTION_PATH/../../.." -buildvcs=false -o "$scratch/" ./cmd/traceaudit; then
	echo "::error title=traceaudit::traceaudit could not be built. The log says why."
	finish 2
fi

args=(--format github --details --output "json=$scratch/report.json" --output "markdown=$scratch/summary.md")
if [[ -n "$INPUT_POLICY" ]]; then args+=("--policy=$INPUT_POLICY"); fi
if [[ -n "$INPUT_CONFIG" ]]; then args+=("--config=$INPUT_CONFIG"); fi
if [[ -n "$INPUT_FAIL_ON" ]]; then args+=("--fail-on=$INPUT_FAIL_ON"); fi
if [[ -n "$INPUT_SARIF_FILE" ]]; then args+=("--output=sarif=$INPUT_SARIF_FILE"); fi
args+=(--)
while read -r path; do
	path="${path%$'\r'}"
	if [[ -n "$path" ]]; then args+=("$path"); fi
done <<<"$INPUT_PATHS"

status=0
"$scratch/traceaudit" check "${args[@]}" </dev/null 2>"$scratch/stderr" || status=$?

# traceaudit defuses the commands in its own messages, but not in what the Go runtime prints on a crash.
if [[ -s "$scratch/stderr" ]]; then
	token="$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
	echo "::stop-commands::$token"
	cat "$scratch/stderr"
	printf '\n::%s::\n' "$token"
fi

if [[ -f "$scratch/summary.md" ]]; then
	cat "$scratch/summary.md" >>"$GITHUB_STEP_SUMMARY"
else
	echo "::error title=traceaudit::No report was written. The log says why."
fi
finish "$status"
