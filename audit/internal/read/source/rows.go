package source

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// RequestRow is one attempt. Start from NewRow: the zero value would record times and counts of 0.
type RequestRow struct {
	RequestID, SessionID string
	Attempt              trace.Count

	IntendedAt, DispatchedAt, FirstTokenAt, EndedAt trace.Nanos
	TTFT, E2E                                       trace.Nanos
	// ITL is copied, so one buffer can serve every row.
	ITL []trace.Nanos

	Outcome    trace.Outcome
	HTTPStatus trace.Count
	Errored    bool

	InputTokens, OutputTokens, RequestedOutputTokens, CachedTokens trace.Count
	Phase                                                          trace.Phase
	Prompt                                                         Prompt
}

// NewRow returns a row in which nothing is recorded.
func NewRow() RequestRow {
	const t, c = trace.NoTime, trace.NoCount
	return RequestRow{
		Attempt: c, HTTPStatus: c, InputTokens: c, OutputTokens: c, RequestedOutputTokens: c, CachedTokens: c,
		IntendedAt: t, DispatchedAt: t, FirstTokenAt: t, EndedAt: t, TTFT: t, E2E: t,
	}
}

// End sets the outcome of a row that ended, from its HTTP status and its error. With neither, it is a success.
func (r *RequestRow) End(status trace.Count, fault ErrorClass) {
	r.Outcome = OutcomeOf(status, fault.Outcome)
	r.Errored = fault.Occurred() || IsErrorStatus(status)
	switch {
	case IsHTTPStatus(status):
		r.HTTPStatus = status
	case fault.Status != 0:
		r.HTTPStatus = fault.Status
	}
}

// Builder collects rows into a trace. Its zero value is ready.
type Builder struct {
	t       trace.Trace
	prompts placeholders
	gapRoom int
}

// ReserveGaps makes room for the gaps between tokens that a file of so many bytes can hold, which spares copying them as
// they grow. Room that stays unused is never touched, and so takes no memory.
func (b *Builder) ReserveGaps(fileSize int64) {
	const bytesPerGap, most = 10, 1 << 25
	b.gapRoom = int(min(fileSize/bytesPerGap, most))
}

// Add appends a row. Times are clamped to trace.MaxTime, and a negative count is a placeholder, so it is left out.
func (b *Builder) Add(r *RequestRow) {
	t, n := &b.t, b.t.Rows
	addText(&t.RequestID, n, r.RequestID)
	addText(&t.SessionID, n, r.SessionID)

	addTime(&t.IntendedAt, n, r.IntendedAt)
	addTime(&t.DispatchedAt, n, r.DispatchedAt)
	addTime(&t.FirstTokenAt, n, r.FirstTokenAt)
	addTime(&t.EndedAt, n, r.EndedAt)
	addTime(&t.TTFT, n, r.TTFT)
	addTime(&t.E2E, n, r.E2E)
	addList(&t.ITL, n, r.ITL, b.gapRoom)

	addCount(&t.Attempt, n, r.Attempt)
	addCount(&t.HTTPStatus, n, r.HTTPStatus)
	addCount(&t.InputTokens, n, r.InputTokens)
	addCount(&t.OutputTokens, n, r.OutputTokens)
	addCount(&t.RequestedOutputTokens, n, r.RequestedOutputTokens)
	addCount(&t.CachedTokens, n, r.CachedTokens)

	errored := trace.NoFlag
	if r.Errored {
		errored = trace.True
	}
	add(&t.Errored, n, errored, trace.NoFlag)
	add(&t.Phase, n, r.Phase, trace.NoPhase)
	add(&t.Prompt, n, r.Prompt.digestFor(r.InputTokens), trace.NoDigest)
	b.prompts.see(r.Prompt, r.InputTokens)
	t.Outcome = append(t.Outcome, r.Outcome)
	t.Rows++
}

// Trace returns the rows added so far, or nil when there are none.
func (b *Builder) Trace() *trace.Trace {
	if b.t.Rows == 0 {
		return nil
	}
	built := b.t
	if !b.prompts.refuted {
		built.Prompt = nil
	}
	return &built
}

// add appends v as row n. A column stays nil until it has a value.
func add[S ~[]T, T comparable](column *S, n int, v, absent T) {
	if *column == nil {
		if v == absent {
			return
		}
		*column = slices.Repeat(S{absent}, n)
	}
	*column = append(*column, v)
}

func addTime(column *trace.Times, n int, t trace.Nanos) {
	if t.Known() {
		t = t.Bounded()
	}
	add(column, n, t, trace.NoTime)
}

func addCount(column *trace.Counts, n int, c trace.Count) {
	if c < 0 {
		c = trace.NoCount
	}
	add(column, n, c, trace.NoCount)
}

func addText(column *trace.Texts, n int, text string) {
	if column.Ends == nil {
		if text == "" {
			return
		}
		column.Ends = make([]uint32, n)
	}
	column.Append([]byte(text))
}

func addList(column *trace.Lists, n int, gaps []trace.Nanos, room int) {
	if column.Ends == nil {
		if !slices.ContainsFunc(gaps, trace.Nanos.Known) {
			return
		}
		column.Ends = make([]uint32, n)
	}
	// The gaps are most of a trace, and append would copy them five times over in its small steps.
	if need := len(column.Values) + len(gaps); need > cap(column.Values) {
		column.Values = append(make([]trace.Nanos, 0, max(2*need, room)), column.Values...)
	}
	for _, gap := range gaps {
		if gap.Known() {
			column.Values = append(column.Values, gap.Bounded())
		}
	}
	column.Append(nil)
}

// Blank makes the values for which placeholder holds absent, and counts them. A column left with none becomes nil.
func Blank[S ~[]T, T comparable](column *S, absent T, placeholder func(i int, v T) bool) int {
	blanked, kept := 0, false
	for i, v := range *column {
		switch {
		case v == absent:
		case placeholder(i, v):
			(*column)[i] = absent
			blanked++
		default:
			kept = true
		}
	}
	if !kept {
		*column = nil
	}
	return blanked
}
