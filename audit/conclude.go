package audit

import (
	"cmp"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/judge/catalog"
	"github.com/traceaudit/traceaudit/audit/internal/judge/claims"
	"github.com/traceaudit/traceaudit/audit/internal/judge/rules"
	"github.com/traceaudit/traceaudit/audit/internal/locate"
	"github.com/traceaudit/traceaudit/audit/internal/policy"
	"github.com/traceaudit/traceaudit/audit/internal/relate/averaged"
	"github.com/traceaudit/traceaudit/audit/internal/relate/baseline"
	"github.com/traceaudit/traceaudit/audit/internal/relate/next"
	"github.com/traceaudit/traceaudit/audit/internal/relate/published"
	"github.com/traceaudit/traceaudit/audit/internal/relate/retold"
	"github.com/traceaudit/traceaudit/audit/internal/relate/study"
	"github.com/traceaudit/traceaudit/audit/internal/stored"
	"github.com/traceaudit/traceaudit/schema"
)

// outside is what bears on a report and is not in it.
type outside struct {
	baseline *baseline.Baseline
	// selection is for a part of an audit, and knows what the baseline said of the whole.
	selection *stored.Selection
	// rest is for a part of an audit, and holds what the other runs show about its own.
	rest study.Outside
	// excerpts is for a part of an audit, and stands for the write-ups of the whole.
	excerpts stored.Excerpts
}

// conclude adds what takes all the runs together, and applies the policy. Without a baseline it reads nothing but the
// report, and gives the same result when it is run again.
func conclude(report *schema.Report, from outside) {
	if report.Shard == nil { // A shard's runs keep their places until the shards are merged.
		report.Runs = retold.Join(report.Runs)
		published.Sift(report, func(runs []schema.Run) [][]*schema.Run {
			return study.Group(runs, report.Settings.Policy.Offers).TrueRepeats()
		})
	}
	policy.MatchOffers(report)
	slices.SortStableFunc(report.Unread, func(a, b schema.Unread) int { return cmp.Compare(a.Path, b.Path) })
	const mostSkipped = 100
	report.SkippedFiles = report.SkippedFiles[:min(len(report.SkippedFiles), mostSkipped)]
	terms := report.Settings.Policy
	grouping := study.Group(report.Runs, terms.Offers)
	grouping.Recall(from.rest)
	repeats := grouping.TrueRepeats()
	averaged.Settle(report.Runs, repeats, terms.Severity)
	claims.Across(report.Runs, grouping.ForClaims())
	report.Studies = grouping.Studies()
	next.Commands(report)
	report.Findings = slices.Concat(rules.CheckAudit(report), grouping.Duplicates(), grouping.Speedups(), published.Check(report, repeats))
	if e := from.excerpts; e.WriteUps != nil {
		report.WriteUps, report.Published, report.Findings = e.WriteUps, e.Published, append(report.Findings, e.Findings...)
	}
	var changes *baseline.Comparison
	if from.baseline != nil {
		changes = from.baseline.Compare(report)
	}
	if from.selection != nil {
		report.Findings = append(report.Findings, from.selection.Removals(report)...)
	}
	applyPolicy(report)
	if from.selection != nil {
		from.selection.RecallBaseline(report)
	}
	if changes != nil {
		changes.Mark()
	}
	decideGate(report)
	slices.SortStableFunc(report.Errors, func(a, b schema.InputError) int { return cmp.Compare(a.Path, b.Path) })
	report.Rules = firedRules(report)
}

func applyPolicy(report *schema.Report) {
	terms := report.Settings.Policy
	policy.ResetWaivers(report.Waivers, report.Settings.Date)
	waivers := policy.NewWaivers(report.Waivers)
	for i := range report.Runs {
		run := &report.Runs[i]
		rules.Conclude(run, terms.RequireTested)
		locate.AtMainFile(run)
		run.Findings = policy.Regrade(run.Findings, terms.Severity)
		policy.Excuse(run)
		waivers.Waive(run)
		rules.Sort(run.Findings)
		run.Verdict = rules.Verdict(run)
	}
	report.Findings = policy.Regrade(append([]schema.Finding{}, report.Findings...), terms.Severity)
	policy.ExcuseAudit(report)
	rules.Sort(report.Findings)
	waivers.WaiveAudit(report)
}

func decideGate(report *schema.Report) {
	report.Passed = len(report.Errors) == 0 && !slices.ContainsFunc(report.Findings, report.FailOn.Fails)
	for i := range report.Runs {
		run := &report.Runs[i]
		run.Passed = !slices.ContainsFunc(run.Findings, report.FailOn.Fails)
		report.Passed = report.Passed && run.Passed
	}
}

// firedRules explains the rules that have a finding, so that a report renders without this package.
func firedRules(report *schema.Report) []schema.Rule {
	fired := map[string]bool{}
	for _, f := range report.Findings {
		fired[f.Rule] = true
	}
	for i := range report.Runs {
		for _, f := range report.Runs[i].Findings {
			fired[f.Rule] = true
		}
	}
	return catalog.Explain(func(r catalog.Rule) bool { return fired[r.ID] })
}

// Merge joins reports into the one that a single audit of all their paths would give, with the answers that take
// several runs worked out again. It changes none of them.
//
// It refuses reports that differ in any setting but their paths, reports that share a run, and shards unless they are
// all those of one audit, each once. Its errors count the reports from 1.
func Merge(reports ...*schema.Report) (*schema.Report, error) {
	merged, err := stored.Merge(reports, Version())
	if err != nil {
		return nil, err
	}
	conclude(merged, outside{})
	return merged, nil
}

// Rules lists the rules that a run can break.
func Rules() []schema.Rule {
	return catalog.Explain(func(r catalog.Rule) bool { return !r.TableOnly })
}

// TableRules lists the rules that only a results table can break.
func TableRules() []schema.Rule {
	return catalog.Explain(func(r catalog.Rule) bool { return r.TableOnly })
}
