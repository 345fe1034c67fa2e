package audit

import (
	"cmp"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/claims"
	"github.com/traceaudit/traceaudit/audit/internal/rules"
	"github.com/traceaudit/traceaudit/schema"
)

// conclude adds what takes all the runs together, and applies the policy. It reads nothing but the report, and gives
// the same result when it is run again.
func conclude(report *schema.Report) {
	slices.SortStableFunc(report.Errors, func(a, b schema.InputError) int { return cmp.Compare(a.Path, b.Path) })
	claims.Across(report.Runs)
	resetWaivers(report.Waivers, report.Settings.Date)
	policy := report.Settings.Policy
	report.Passed = len(report.Errors) == 0
	for i := range report.Runs {
		run := &report.Runs[i]
		rules.Conclude(run, policy.RequireTested)
		run.Findings = regrade(run.Findings, policy.Severity)
		waive(run, report.Waivers)
		rules.Sort(run.Findings)
		run.Passed = !slices.ContainsFunc(run.Findings, func(f schema.Finding) bool { return fails(report.FailOn, f) })
		run.Verdict = rules.Verdict(run)
		report.Passed = report.Passed && run.Passed
	}
}

func fails(gate schema.Gate, f schema.Finding) bool {
	switch {
	case f.Waived || gate == schema.FailNever:
		return false
	case gate == schema.FailOnWarning:
		return f.Severity != schema.Note
	}
	return f.Severity == schema.Error
}
