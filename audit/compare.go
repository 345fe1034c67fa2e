package audit

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/compare"
	"github.com/traceaudit/traceaudit/audit/internal/results"
	"github.com/traceaudit/traceaudit/audit/internal/say"
	"github.com/traceaudit/traceaudit/audit/internal/store"
	"github.com/traceaudit/traceaudit/audit/internal/table"
	"github.com/traceaudit/traceaudit/schema"
)

// CompareOptions are the settings of a comparison. The policy and the gate hold for every input, and the other
// [Options] for the runs that are audited.
type CompareOptions struct {
	Options
	// By names what is being compared, as in "system.precision". The default is system.name and system.hardware.
	By []string
}

// Compare groups results by like conditions, and compares them within each group. A path is anything that [Check]
// takes, a stored JSON report, or a results table: CSV, TSV, JSON, Parquet, or a Markdown page.
//
// An input that can't be read goes to the comparison's Errors. Compare itself fails when the options are wrong, or
// ctx ends.
func Compare(ctx context.Context, paths []string, opts CompareOptions) (*schema.Comparison, error) {
	in := comparands{stdin: opts.Stdin, limits: store.Limits(opts.Limits)}
	for _, path := range paths {
		if err := in.add(path); err != nil {
			in.errors = append(in.errors, schema.InputError{Path: path, Message: err.Error()})
		}
	}
	opts.Stdin = in.stdin
	report, checks, err := in.audit(ctx, opts.Options)
	if err != nil {
		return nil, err
	}

	c := &schema.Comparison{
		Version: schema.Version, ToolVersion: Version(), FailOn: report.FailOn, Errors: append(report.Errors, in.errors...),
		Shared: []string{}, Groups: []schema.Group{}, Differences: []schema.Difference{}, Files: append([]schema.File{}, in.files...),
		Notes: in.notesOn(report, opts.Options),
	}
	var entries []compare.Entry
	for i := range report.Runs {
		entries = append(entries, compare.OfRun(&report.Runs[i], checks[i]))
		takeFindings(c, &report.Runs[i])
		c.Files = append(c.Files, report.Runs[i].Files...)
	}
	for _, t := range in.tables {
		entries = append(entries, t.judged(c, report)...)
	}
	c.Findings = compare.Gather(c.Findings)
	c.Passed = len(c.Errors) == 0 && !slices.ContainsFunc(c.Findings, func(f schema.SharedFinding) bool { return c.FailOn.Fails(f.Finding) })

	var by []string
	for _, word := range opts.By {
		by = append(by, results.KeyOf(word))
	}
	if err := compare.Arrange(c, entries, by); err != nil {
		return nil, err
	}
	return c, nil
}

// TableRules lists the rules that only a results table can break. A policy can't name them.
func TableRules() []Rule { return slices.Clone(results.Rules) }

// audit gives all the runs under the policy, and for each what was found before its severities dropped anything.
func (in *comparands) audit(ctx context.Context, opts Options) (*schema.Report, []compare.Checks, error) {
	if err := checkPolicy(opts.Policy); err != nil {
		return nil, nil, err
	}
	levels := opts.Policy.Severity
	opts.Policy.Severity = nil
	report, err := Check(ctx, in.evidence, opts)
	if err != nil {
		return nil, nil, err
	}
	var checks []compare.Checks
	for i := range report.Runs {
		checks = append(checks, compare.ChecksOf(&report.Runs[i], nil))
	}
	// Stored runs answer to this comparison's policy, so that their owner's waivers don't carry over.
	report.Runs, report.Settings.Policy.Severity = append(report.Runs, in.stored...), levels
	conclude(report)
	return report, append(checks, in.storedChecks...), nil
}

func takeFindings(c *schema.Comparison, run *schema.Run) {
	for _, f := range run.Findings {
		c.Findings = append(c.Findings, schema.SharedFinding{Finding: f, About: []string{run.Name}})
	}
}

// comparands are the inputs of a comparison, by kind.
type comparands struct {
	// evidence holds the paths that are left to audit.
	evidence []string
	stdin    io.Reader
	limits   store.Limits
	stored   []schema.Run
	tables   []resultsTable
	files    []schema.File
	notes    []string
	errors   []schema.InputError
	// storedChecks has an item for each stored run.
	storedChecks []compare.Checks
}

type resultsTable struct {
	*results.Table
	file schema.File
}

// add reads a stored report or a results table. All else is left to the audit, which also says what is wrong with it.
func (in *comparands) add(path string) error {
	file, err := in.open(path)
	if err != nil {
		return err
	}
	var head *table.Sniff
	if file != nil {
		head, _ = table.Look(file)
	}
	isOurs := head != nil && head.Has("version", "tool_version", "passed")
	if !isOurs && (head == nil || !results.Holds(file, head)) {
		in.evidence = append(in.evidence, path)
		return nil
	}
	sum, err := file.SHA256()
	if err != nil {
		return err
	}
	read := schema.File{Path: path, Role: schema.SummaryFile, SHA256: sum}
	if in.files = append(in.files, read); isOurs {
		return in.addReport(file, head)
	}
	t, err := results.Read(file)
	if err == nil {
		in.tables, in.notes = append(in.tables, resultsTable{t, read}), append(in.notes, t.Notes...)
	}
	return err
}

// open gives nil for what is not a plain file. It keeps standard input for a second reading.
func (in *comparands) open(path string) (*store.File, error) {
	if path == "-" && in.stdin != nil {
		file, err := in.limits.FromReader(path, in.stdin)
		if err != nil {
			return nil, err
		}
		in.stdin, err = file.Stored() // A copy of a stream holds nothing that needs closing.
		return file, err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return in.limits.Open(path)
	}
	return nil, nil
}

func (in *comparands) addReport(file *store.File, head *table.Sniff) error {
	if head.Has("verdict", "by") {
		return fmt.Errorf("%s: this is a comparison. Name its inputs instead.", file.Path)
	}
	data, err := file.ReadAll()
	if err != nil {
		return err
	}
	report, err := schema.ParseReport(file.Path, data)
	if err != nil {
		return err
	}
	if len(report.Runs) == 0 {
		return fmt.Errorf("%s: the report holds no run. Audit the evidence again.", file.Path)
	}
	if len(report.Errors) > 0 {
		in.notes = append(in.notes, fmt.Sprintf("%s: its audit could not read %s.", file.Path, say.Of(len(report.Errors), "input")))
	}
	if policy := report.Settings.Policy; len(policy.Severity) > 0 || policy.Tolerance != (schema.Tolerance{}) {
		in.notes = append(in.notes, file.Path+": its audit had severities or tolerances of its own, so findings may be missing.")
	}
	in.stored = append(in.stored, report.Runs...)
	for i := range report.Runs {
		in.storedChecks = append(in.storedChecks, compare.ChecksOf(&report.Runs[i], report.Settings.Policy.Severity))
	}
	return nil
}

func (in *comparands) notesOn(report *schema.Report, opts Options) []string {
	notes := in.notes
	if len(in.files) > 0 && (opts.Config != "" || len(opts.Set) > 0) {
		notes = append(notes, "--config and --set apply to runs that are audited now, not to stored reports or results tables.")
	}
	if report.Skipped > 0 {
		notes = append(notes, fmt.Sprintf("Folders are searched for runs only, which left out %s. Name a results table or a stored report by itself.",
			say.Of(report.Skipped, "file")))
	}
	return notes
}

// judged applies the policy to a table's findings, as to those of a run.
func (t resultsTable) judged(c *schema.Comparison, report *schema.Report) []compare.Entry {
	run := schema.Run{Name: t.file.Path, Files: []schema.File{t.file}, Findings: regrade(t.Findings, report.Settings.Policy.Severity)}
	waive(&run, report.Waivers)
	takeFindings(c, &run)
	for i := range t.Entries {
		e := &t.Entries[i]
		for _, f := range run.Findings {
			if f.Severity == schema.Error {
				e.Errors = append(e.Errors, f.Rule)
			}
			if c.FailOn.Fails(f) {
				e.Passed = schema.Known(false)
			}
		}
	}
	return t.Entries
}
