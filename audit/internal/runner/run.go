package runner

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/judge/catalog"
	"github.com/traceaudit/traceaudit/audit/internal/judge/claims"
	"github.com/traceaudit/traceaudit/audit/internal/judge/rules"
	"github.com/traceaudit/traceaudit/audit/internal/locate"
	"github.com/traceaudit/traceaudit/audit/internal/measure"
	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/read/find"
	"github.com/traceaudit/traceaudit/audit/internal/relate/averaged"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/schema"
)

func (r *Runner) auditUnit(ctx context.Context, unit *find.Unit) (result Result) {
	all, err := unit.Read(ctx)
	if err != nil {
		result.Errors = append(result.Errors, locate.InputError(unit.Path(), err))
	}
	releaseAfterReading(all)
	for _, evidence := range all {
		run, err := r.auditRun(evidence)
		if err != nil {
			result.Errors = append(result.Errors, locate.InputError(unit.Path(), fault.In(unit.Path()).Errorf("%w.", err)))
			continue
		}
		result.Runs = append(result.Runs, run)
	}
	return result
}

// releaseAfterReading frees what only the reader needed, where that is large. The collector waits for the heap to double,
// which it never does once the rows are read, so it would add a tenth to the peak of memory.
func releaseAfterReading(all []*trace.Evidence) {
	const large = 1_000_000
	rows := 0
	for _, e := range all {
		if e.Trace != nil {
			e.Trace.RequestID.Pack()
			e.Trace.SessionID.Pack()
			rows += e.Trace.Rows
		}
	}
	if rows >= large {
		debug.FreeOSMemory()
	}
}

// auditRun gives all that one run shows by itself.
func (r *Runner) auditRun(e *trace.Evidence) (schema.Run, error) {
	covering := r.Offers.Of(&schema.Run{Name: e.Name, Files: e.Files, Config: e.Config})
	if len(covering) == 1 && covering[0].Cost != (schema.Prices{}) {
		e.Config.Cost = covering[0].Cost
	}
	m, err := measure.Measure(e, r.Thresholds, r.Jobs)
	if err != nil {
		return schema.Run{}, err
	}
	run := schema.Run{
		Name: e.Name, Format: e.Format, Files: e.Files, Sweep: e.Sweep, Labels: e.Labels, Config: e.Config, Columns: e.Columns, Notes: notes(m),
		Location: schema.Location{Line: e.Line}, Date: e.Date, Retold: e.Retold, Incidental: e.Incidental,
		Arrival: schema.Arrivals{Declared: declared(e.Config.Arrival), Observed: m.Observed},
		Cohort:  m.AtCutoff, Eventual: m.Eventual, Rates: m.Rates, Latency: m.Latency,
		Work: m.Work.Work, Cost: m.Cost, Phases: m.Phases, Served: m.Served, Series: m.Series,
		Figures: []schema.Figure{}, Findings: rules.Check(m), Claims: []schema.ClaimAnswer{}, Coverage: claims.Cover(m),
	}
	run.Config.Origins, run.Further = nil, m.Further(r.Statistics)
	r.judgeEvidence(&run, m)
	for _, f := range m.Figures {
		f.Location = rules.Locate(e.Config.Origins, e.Files, "reported."+f.Name, "reported")
		run.Figures = append(run.Figures, f.Figure)
	}
	doubts := catalog.Doubts(run.Findings, catalog.Rows|claims.Timings(e.Config.SLO))
	if len(doubts) > 0 && run.Served.Is(true) {
		run.Served = schema.Optional[bool]{}
	}
	for _, d := range slices.Concat(configDemands(m), r.Demands) {
		run.Claims = append(run.Claims, d.answer(m, run.Findings))
		if d.file.Path != "" && !slices.Contains(run.Files, d.file) {
			run.Files = append(slices.Clip(run.Files), d.file)
		}
	}
	return run, nil
}

// judgeEvidence judges a run's record, and what it would be if repeats gave its figures. A policy's tolerances must not
// change that, so under them the run is measured again.
func (r *Runner) judgeEvidence(run *schema.Run, m *measure.Run) {
	findings := run.Findings
	if usual := account.NewThresholds(schema.Tolerance{}); r.Thresholds != usual {
		m = m.Under(usual)
		findings = rules.Check(m)
	}
	run.Evidence = rules.Evidence(m, findings)
	var figures []schema.Figure
	for _, f := range m.Figures {
		figures = append(figures, f.Figure)
	}
	if otherwise := rules.Evidence(m, averaged.Otherwise(findings, figures)); otherwise != run.Evidence {
		run.EvidenceBesideFigures = otherwise
	}
}

func declared(a schema.Arrival) schema.DeclaredArrival {
	d := schema.DeclaredArrival{Rate: a.Rate, CV: a.CV, Concurrency: a.Concurrency}
	if a.Mode != "" {
		d.Mode = schema.Known(a.Mode)
	}
	if a.Pattern != "" {
		d.Pattern = schema.Known(a.Pattern)
	}
	return d
}

// notes adds what a reader of the figures should know, though it is no fault.
func notes(m *measure.Run) []string {
	notes := m.Notes
	const muchCached = 0.1
	if cached := m.Work.CachedShare.Or(0); cached >= muchCached && m.Reuse.Sign != measure.CountedReuse {
		notes = append(notes, fmt.Sprintf("%v of the input tokens came from a cache. Prompts that share less will wait longer for their first token.",
			schema.Share(cached)))
	}
	if m.AssumesBilling() {
		notes = append(notes, "The trace doesn't say which attempts were billed. The cost counts all but the rejected ones.")
	}
	return notes
}
