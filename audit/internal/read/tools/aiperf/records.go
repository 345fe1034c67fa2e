package aiperf

import (
	"cmp"
	"errors"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/textfile"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/internal/units"
)

type requestRecord struct {
	Metadata struct {
		RequestID     string       `json:"x_request_id"`
		CorrelationID string       `json:"x_correlation_id"`
		Start         table.Number `json:"request_start_ns"`
		End           table.Number `json:"request_end_ns"`
		Phase         string       `json:"benchmark_phase"`
		PhaseKind     string       `json:"phase_kind"`
		Turn          table.Number `json:"turn_index"`
		AgentDepth    table.Number `json:"agent_depth"`
		Cancelled     bool         `json:"was_cancelled"`
		Overflowed    bool         `json:"context_overflow_skip"`

		EarlyStart table.Number `json:"timestamp_ns"`
		EarlyPhase string       `json:"credit_phase"`
	} `json:"metadata"`
	Metrics struct {
		Latency   timeValue `json:"request_latency"`
		TTFT      timeValue `json:"time_to_first_token"`
		EarlyTTFT timeValue `json:"ttft"`
		TPOT      timeValue `json:"inter_token_latency"`
		Gaps      struct {
			Values table.Numbers `json:"value"`
			Unit   timeUnit      `json:"unit"`
		} `json:"inter_chunk_latency"`

		Input       tokenCount `json:"input_sequence_length"`
		FailedInput tokenCount `json:"error_isl"`
		Output      tokenCount `json:"output_sequence_length"`
		Requested   tokenCount `json:"requested_osl"`
		Cached      tokenCount `json:"usage_prompt_cache_read_tokens"`
	} `json:"metrics"`
	Error *source.ErrorClass `json:"error"`
}

type tokenCount struct {
	Value table.Number `json:"value"`
}

type timeValue struct {
	Value table.Number `json:"value"`
	Unit  timeUnit     `json:"unit"`
}

// timeUnit is the unit that stands beside every duration.
type timeUnit string

var errNoUnit = errors.New("a duration has no unit, or one other than ns, us, ms and sec. " +
	"Ask for the file as the tool wrote it.")

func (u timeUnit) nanos() (trace.Nanos, error) {
	if unit := trace.Nanos(units.TimeInName(string(u))); unit > 0 {
		return unit, nil
	}
	return 0, errNoUnit
}

func (v timeValue) nanos() (trace.Nanos, error) {
	if _, ok := source.Finite(v.Value); !ok {
		return trace.NoTime, nil
	}
	unit, err := v.Unit.nanos()
	return v.Value.Nanos(unit), err
}

// recordFacts is what the records showed besides their rows. Warm-up is left out of it.
type recordFacts struct {
	// ended counts the requests that came to an end. Without records it is the summary's count.
	ended     int
	firstSend trace.Nanos
	// phases counts the measured phases that the settings list.
	phases int
	// overflowed counts the records of turns that didn't fit the model's context.
	overflowed int

	laterTurns, subagents bool
	// ownTPOT means that a time per token isn't ours, and noTPOT that a success has none.
	ownTPOT, noTPOT bool
	earlyLayout     bool
	unit            timeUnit
}

func (s *recordFacts) addRecords(run *source.Run, file *store.File, jobs int) error {
	var rows source.Builder
	rows.ReserveGaps(file.Size())
	var gaps []trace.Nanos
	err := textfile.EachOfMany(file, jobs, func(record *requestRecord, line int) error {
		row, err := record.row(gaps[:0])
		if err == nil {
			err = s.add(record, &row)
		}
		if err != nil {
			return fault.At(file.Path, line).Wrap(err)
		}
		rows.Add(&row)
		gaps = row.ITL
		return nil
	})
	run.Trace = rows.Trace()
	if run.Trace != nil {
		s.addColumns(run)
	}
	return err
}

func (r *requestRecord) row(gaps []trace.Nanos) (source.RequestRow, error) {
	meta, metrics := &r.Metadata, &r.Metrics
	row := source.NewRow()
	row.RequestID, row.SessionID, row.ITL = meta.RequestID, meta.CorrelationID, gaps
	row.DispatchedAt = max(meta.Start.Nanos(1), meta.EarlyStart.Nanos(1))
	if !row.DispatchedAt.Known() {
		return row, errors.New("this is no AIPerf record: it lacks metadata.request_start_ns. Keep only records in the file.")
	}
	if cmp.Or(meta.PhaseKind, meta.Phase, meta.EarlyPhase) == "warmup" {
		row.Phase = trace.Warmup
	}
	row.InputTokens = max(source.RowCount(metrics.Input.Value), source.RowCount(metrics.FailedInput.Value))
	row.RequestedOutputTokens = source.RowCount(metrics.Requested.Value)
	row.End(trace.NoCount, r.fault())

	// A request that failed before any answer has its start as its end.
	if end := meta.End.Nanos(1); end.Known() && end != row.DispatchedAt {
		row.E2E = end - row.DispatchedAt
	}
	if row.Outcome != trace.Success {
		return row, nil
	}
	return row, r.setAnswer(&row)
}

func (r *requestRecord) fault() (fault source.ErrorClass) {
	if r.Error != nil {
		fault = *r.Error
	}
	switch {
	case r.Metadata.Cancelled:
		return source.ErrorClass{Outcome: trace.Cancelled}
	case !fault.Occurred() && (r.Error != nil || r.Metadata.Overflowed):
		return source.ErrorClass{Outcome: trace.Failed}
	}
	return fault
}

func (r *requestRecord) setAnswer(row *source.RequestRow) error {
	metrics := &r.Metrics
	row.OutputTokens, row.CachedTokens = source.RowCount(metrics.Output.Value), source.RowCount(metrics.Cached.Value)

	latency, latencyErr := metrics.Latency.nanos()
	ttft, ttftErr := metrics.TTFT.nanos()
	earlyTTFT, earlyErr := metrics.EarlyTTFT.nanos()
	if err := cmp.Or(latencyErr, ttftErr, earlyErr); err != nil {
		return err
	}
	row.TTFT = max(ttft, earlyTTFT)
	// The figures end at the last content, some milliseconds before request_end_ns.
	if latency.Known() {
		row.E2E = latency
	}
	if len(metrics.Gaps.Values) == 0 {
		return nil
	}
	unit, err := metrics.Gaps.Unit.nanos()
	for _, gap := range metrics.Gaps.Values {
		row.ITL = append(row.ITL, gap.Nanos(unit))
	}
	return err
}

func (s *recordFacts) add(record *requestRecord, row *source.RequestRow) error {
	if row.Phase == trace.Warmup {
		return nil
	}
	meta := &record.Metadata
	s.ended++
	if s.ended == 1 || row.DispatchedAt < s.firstSend {
		s.firstSend = row.DispatchedAt
	}
	if meta.Overflowed {
		s.overflowed++
	}
	s.earlyLayout = meta.EarlyPhase != ""
	s.laterTurns = s.laterTurns || source.RowCount(meta.Turn) > 0
	s.subagents = s.subagents || source.RowCount(meta.AgentDepth) > 0
	if row.Outcome != trace.Success {
		return nil
	}
	s.unit = record.Metrics.Latency.Unit
	theirs, err := record.Metrics.TPOT.nanos()
	switch {
	case !theirs.Known():
		s.noTPOT = true
	case row.OutputTokens > 1 && row.TTFT.Known() && row.E2E.Known():
		ours := (row.E2E - row.TTFT) / trace.Nanos(row.OutputTokens-1)
		s.ownTPOT = s.ownTPOT || max(ours, theirs)-min(ours, theirs) > ours/1000+trace.Microsecond
	}
	return err
}

// adjust adds to the run's habits what only its records can tell.
func (s *recordFacts) adjust(run *source.Run) {
	habits := &run.Habits
	habits.CountsSessions = habits.CountsSessions || s.laterTurns || s.subagents
	habits.AsksForTokens = habits.AsksForTokens || run.Trace != nil && run.Trace.OutputTokens != nil
	if s.subagents && run.Declared.Arrival.Concurrency.IsKnown() {
		run.Note("The concurrency counts sessions. Their subagents take no place of their own, so more requests can be in flight.")
	}
	if s.ownTPOT { // as with --per-chunk-usage, which leaves out all the tokens of the first chunk
		run.Excuse("AIPerf divided by another number of tokens than the output less one", "tpot", "goodput")
	}
	if s.noTPOT && run.Declared.SLO.TPOT.IsKnown() {
		run.Excuse("AIPerf takes an answer with no time per token to miss a limit on it", "goodput")
	}
}

func (s *recordFacts) addColumns(run *source.Run) {
	t := run.Trace
	start, ttft, phase := "request_start_ns", "time_to_first_token", "benchmark_phase"
	if s.earlyLayout {
		start, ttft, phase = "timestamp_ns", "ttft", "credit_phase"
	}
	unit := string(s.unit)
	if unit == "sec" {
		unit = "s"
	}
	run.AddColumn(t.RequestID.Present(), "request_id", "metadata.x_request_id", "")
	run.AddColumn(true, "dispatched_at", "metadata."+start, "ns")
	run.AddColumn(t.TTFT != nil, "ttft", "metrics."+ttft, unit)
	run.AddColumn(t.E2E != nil, "e2e", "metrics.request_latency", unit)
	run.AddColumn(t.ITL.Ends != nil, "itl", "metrics.inter_chunk_latency", unit)
	run.AddColumn(t.InputTokens != nil, "input_tokens", "metrics.input_sequence_length", "")
	run.AddColumn(t.OutputTokens != nil, "output_tokens", "metrics.output_sequence_length", "")
	run.AddColumn(t.RequestedOutputTokens != nil, "requested_output_tokens", "metrics.requested_osl", "")
	run.AddColumn(t.CachedTokens != nil, "cached_tokens", "metrics.usage_prompt_cache_read_tokens", "")
	run.AddColumn(t.SessionID.Present(), "session_id", "metadata.x_correlation_id", "")
	run.AddColumn(t.Phase != nil, "phase", "metadata."+phase, "")
}
