// Package audit checks an inference benchmark's evidence against what its owner declares and reports.
//
// [Check] finds the runs under some paths, audits each, and returns a [schema.Report], which package report renders.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/traceaudit/traceaudit/audit/internal/find"
	"github.com/traceaudit/traceaudit/audit/internal/measure"
	"github.com/traceaudit/traceaudit/schema"
)

// Options are the settings of an audit. The zero value takes each run's config from beside its trace.
type Options struct {
	// Config is the path of a config to use for every run.
	Config string
	// Set overrides config keys, as "arrival.rate=80/s".
	Set []string
	// FollowUp is the path of a file with later outcomes of the same requests.
	FollowUp string
	// Policy is the reviewer's own, as [schema.LoadPolicy] reads it. None is ever looked for beside the evidence.
	Policy schema.Policy
	// Now is when the policy's waivers are held against their expiry. The default is the present.
	Now time.Time
	// FailOn is the least severity that fails the gate. The default is the policy's, else an error.
	FailOn schema.Gate
	// Jobs limits the work done at once. The default is the number of processors. It never changes the report.
	Jobs int
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// Check audits the runs under the paths: traces, configs, or folders of them.
//
// An input that can't be audited goes to the report's Errors, and costs only its own runs. Check itself fails when
// the options are wrong, or ctx ends.
func Check(ctx context.Context, paths []string, opts Options) (*schema.Report, error) {
	if err := checkPolicy(opts.Policy); err != nil {
		return nil, err
	}
	demands, err := buyersDemands(&opts.Policy)
	if err != nil {
		return nil, err
	}
	report, err := newReport(paths, opts)
	if err != nil {
		return nil, err
	}
	jobs := opts.Jobs
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	found, err := find.Runs(ctx, paths, find.Options{Config: opts.Config, Set: opts.Set, FollowUp: opts.FollowUp, Stdin: opts.Stdin, Jobs: jobs})
	if err != nil {
		return nil, err
	}

	judge := auditor{limits: measure.NewThresholds(opts.Policy.Tolerance), demands: demands}
	results := make([]result, len(found.Units))
	var group errgroup.Group
	group.SetLimit(jobs)
	for i, unit := range found.Units {
		group.Go(func() error {
			if ctx.Err() == nil {
				results[i] = judge.unit(ctx, unit)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	report.Skipped, report.Errors = found.Skipped, append(report.Errors, found.Errors...)
	for _, r := range results {
		report.Runs, report.Errors = append(report.Runs, r.runs...), append(report.Errors, r.errors...)
	}
	conclude(report)
	return report, nil
}

// newReport starts a report with the settings of its audit.
func newReport(paths []string, opts Options) (*schema.Report, error) {
	gate := cmp.Or(opts.FailOn, opts.Policy.FailOn, schema.FailOnError)
	if gate != schema.FailOnError && gate != schema.FailOnWarning && gate != schema.FailNever {
		return nil, fmt.Errorf("can't fail on %q. Use error, warning or never", gate)
	}
	settings := schema.Settings{Paths: append([]string{}, paths...), Config: opts.Config, FollowUp: opts.FollowUp, Policy: opts.Policy}
	settings.Policy.Origins = nil
	for _, pair := range opts.Set {
		key, value, _ := strings.Cut(pair, "=")
		settings.Set = append(settings.Set, key+"="+find.Redact(value))
	}
	if len(opts.Policy.Waivers) > 0 {
		settings.Date = cmp.Or(opts.Now, time.Now()).UTC().Format(time.DateOnly)
	}
	return &schema.Report{
		Version: schema.Version, ToolVersion: Version(), FailOn: gate, Settings: settings, Waivers: waiverUses(opts.Policy),
		Errors: []schema.InputError{}, Runs: []schema.Run{},
	}, nil
}
