// Package measure does the arithmetic of an audit, once per run. It words no finding: rules and claims read its
// results. Each layer uses only those before it:
//
//   - stats has the percentiles and the tests of chance;
//   - cohort turns rows into the requests that count;
//   - account gives their counts, rates and latencies, or takes them from a summary;
//   - load detects how the sends behaved, and figures recomputes what was reported.
//
// [Measure] runs them, and adds the cost, the phases and the requests that were left out.
package measure

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/figures"
	"github.com/traceaudit/traceaudit/audit/internal/measure/load"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Run is everything measured about one run.
type Run struct {
	*load.Load
	Uniform Uniform
	// Tokens and Ceiling are signs that a timing or an outcome is not what it is recorded as.
	Tokens  TokenTiming
	Ceiling Ceiling
	Chunks  Chunks
	Severed Severed
	// UntimedHalf is a summary's high TTFT where its median is 0, and ShortInput the mean prompt where it is too short.
	UntimedHalf schema.Optional[schema.Seconds]
	ShortInput  schema.Optional[float64]
	Cost        schema.Cost
	Phases      schema.Phases
	Figures     []figures.Figure
	Peak        figures.PeakRate
	// Reuse, Rounds and AnswerLimit are signs that the work or the load was lighter than its label.
	Reuse       Reuse
	Rounds      Rounds
	AnswerLimit AnswerLimit
	// BrokenSums are the reported counts that contradict each other or the declared load.
	BrokenSums []figures.BrokenSum
	// Excluded tells how the requests fared that the window or a phase leaves out.
	Excluded Excluded
	// Missing counts the ids that the rows skip.
	Missing Missing
	// Served tells whether the service kept up with this load.
	Served schema.Optional[bool]
}

// Measure does all the arithmetic for a run, on up to so many goroutines. It takes the trace away from the evidence, and
// fails when the config's window can't be laid on it.
func Measure(evidence *trace.Evidence, limits account.Thresholds, jobs int) (*Run, error) {
	counted, err := account.New(evidence, limits, jobs)
	if err != nil {
		return nil, err
	}
	return measure(counted), nil
}

// Under measures the same run again, under other thresholds.
func (r *Run) Under(limits account.Thresholds) *Run { return measure(r.Account.Under(limits)) }

func measure(counted *account.Account) *Run {
	r := &Run{}
	var attained account.Attainment
	counted.Workers.Do(
		func() { r.Figures, r.BrokenSums = figures.Audit(counted), figures.BrokenSums(counted) },
		func() { // Each of the two needs a buffer of a value per row, so they take turns.
			r.readAnswers(counted)
			r.readLoad(counted)
		},
		func() { r.Missing = missing(counted) },
		func() { r.Ceiling = findCeiling(counted) },
		func() { attained = attainment(counted) },
	)
	r.Served = served(r, attained)
	return r
}

func (r *Run) readLoad(counted *account.Account) {
	r.Load = load.Observe(counted)
	r.Reuse, r.Rounds, r.AnswerLimit = findReuse(r.Load), countRounds(r.Load), findAnswerLimit(r.Load)
	r.Phases = phases(counted)
	r.Excluded = excluded(counted)
}

func (r *Run) readAnswers(counted *account.Account) {
	r.Uniform, r.Tokens = uniform(counted), tokenTiming(counted)
	r.Cost = costOf(counted)
	r.Peak = figures.Peak(counted)
	r.Chunks = findChunks(counted, r.Tokens.Sign, r.Peak)
	r.Severed, r.UntimedHalf = findSevered(counted), untimedHalf(counted)
	r.ShortInput = shortInput(counted)
}
