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
	// FailOn is the least severity that fails the gate. The default is an error.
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
	gate := cmp.Or(opts.FailOn, schema.FailOnError)
	if gate != schema.FailOnError && gate != schema.FailOnWarning && gate != schema.FailNever {
		return nil, fmt.Errorf("can't fail on %q. Use error, warning or never", gate)
	}
	jobs := opts.Jobs
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	found, err := find.Runs(ctx, paths, find.Options{Config: opts.Config, Set: opts.Set, FollowUp: opts.FollowUp, Stdin: opts.Stdin, Jobs: jobs})
	if err != nil {
		return nil, err
	}

	judge := auditor{limits: measure.NewThresholds(schema.Tolerance{})}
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

	report := &schema.Report{
		Version: schema.Version, ToolVersion: Version(), FailOn: gate, Skipped: found.Skipped,
		Errors: append([]schema.InputError{}, found.Errors...), Runs: []schema.Run{},
	}
	for _, r := range results {
		report.Runs, report.Errors = append(report.Runs, r.runs...), append(report.Errors, r.errors...)
	}
	conclude(report)
	return report, nil
}
