package canonical

import (
	"cmp"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// signs are the fields from which a row's outcome is worked out. Any of them can be nil.
type signs struct {
	*trace.Trace
	endings   []uint8
	succeeded trace.Flags
	faults    []uint8
	// recordsErrors means that the layout has a field for failures, so that an empty one says something.
	recordsErrors bool
}

// settleOutcomes fills in Outcome and Errored, and the statuses that stood in the outcome field.
func (s *sheet) settleOutcomes(t *trace.Trace) error {
	in := signs{t, s.data(colOutcome).Words, s.data(colSucceeded).Flags, s.faults(t.Rows), s.of(colError) != nil || s.flagsFailures()}
	t.Outcome = make([]trace.Outcome, t.Rows)
	if in.wordsSayAll() {
		for i, word := range in.endings {
			t.Outcome[i] = trace.Outcome(word)
		}
		return nil
	}
	in.takeStatuses()
	speaksHTTP := slices.ContainsFunc(t.HTTPStatus, source.IsHTTPStatus)
	for i := range t.Outcome {
		status, fault := t.HTTPStatus.At(i), trace.Outcome(source.Entry(in.faults, i))
		outcome, labelled := in.labelled(i, status, fault)
		if !labelled {
			if status.Known() && !speaksHTTP && fault == trace.Unrecorded {
				return s.strangeStatus(i, status)
			}
			outcome = in.inferred(i, status, fault)
		}
		t.Outcome[i] = outcome
		denied := outcome == trace.Success && in.succeeded.At(i) == trace.False
		if fault != trace.Unrecorded || source.IsErrorStatus(status) || denied {
			if t.Errored == nil {
				t.Errored = make(trace.Flags, t.Rows)
			}
			t.Errored[i] = trace.True
		}
	}
	return nil
}

// strangeStatus asks about codes such as gRPC's, where 0 is a success, or an HTTP client's, where it is none.
func (s *sheet) strangeStatus(row int, status trace.Count) error {
	b := cmp.Or(s.of(colStatus), s.of(colOutcome))
	return s.table.Place(row).Errorf("%q is %d, and no row has an HTTP status there", b.field.Path, status).
		Mendf("Say in the config what its codes mean, as in "+
			`columns: {outcome: {from: %s, values: {"%d": success}}}`, yamlText(b.field.Path), status)
}

// faults merges the error fields and flags, keeping the most particular class of each row.
func (l *layout) faults(rows int) []uint8 {
	var merged []uint8
	for _, b := range l.bindings {
		switch {
		case b.column != colError:
		case merged == nil:
			merged = b.data.Words
		default:
			for i, code := range b.data.Words {
				if code != 0 && (merged[i] == 0 || trace.Outcome(merged[i]) == trace.Failed) {
					merged[i] = code
				}
			}
		}
	}
	merged = mark(merged, rows, l.data(colCancelled).Flags, uint8(trace.Cancelled))
	merged = mark(merged, rows, l.data(colRejected).Flags, uint8(trace.Rejected))
	return mark(merged, rows, l.data(colTimedOut).Flags, uint8(trace.Timeout))
}

// flagsFailures reports whether a flag such as timed_out is on in some row. One that never is shows no outcome.
func (l *layout) flagsFailures() bool {
	return slices.ContainsFunc(l.bindings, func(b *binding) bool {
		return marksFailure(b.column) && slices.Contains(b.data.Flags, trace.True)
	})
}

// hasOnlyFlags reports whether flags such as timed_out are all that the rows say of how they ended.
func (l *layout) hasOnlyFlags() bool {
	says := func(c *column) bool { return l.data(c).Present() }
	return l.count(colTimedOut, colRejected, colCancelled) > 0 && l.of(colError) == nil &&
		!slices.ContainsFunc([]*column{colOutcome, colStatus, colSucceeded}, says)
}

func (l *layout) flagsAloneNote() []string {
	if !l.hasOnlyFlags() {
		return nil
	}
	if !l.flagsFailures() {
		return []string{"Flags such as timed_out are never set, which doesn't show that the requests succeeded."}
	}
	return []string{"Only flags such as timed_out say how requests ended, so those that ended with none set were read as successes."}
}

// mark gives the flagged rows a code, in a column that may be nil.
func mark[T ~uint8](codes []T, rows int, flags trace.Flags, code T) []T {
	for i, flag := range flags {
		if flag != trace.True {
			continue
		}
		if codes == nil {
			codes = make([]T, rows)
		}
		codes[i] = code
	}
	return codes
}

// wordsSayAll reports whether every row names its outcome, with no status or error beside it.
func (in *signs) wordsSayAll() bool {
	return in.endings != nil && in.HTTPStatus == nil && in.faults == nil && !slices.Contains(in.succeeded, trace.False) &&
		!slices.ContainsFunc(in.endings, func(word uint8) bool { return word == 0 || ending(word) >= endedBadly })
}

func (in *signs) takeStatuses() {
	for i, code := range in.endings {
		if status := ending(code).status(); status.Known() && !in.HTTPStatus.At(i).Known() {
			if in.HTTPStatus == nil {
				in.HTTPStatus = slices.Repeat(trace.Counts{trace.NoCount}, in.Rows)
			}
			in.HTTPStatus[i] = status
		}
	}
}

// labelled returns the outcome that a word or a flag gives the row.
func (in *signs) labelled(i int, status trace.Count, fault trace.Outcome) (trace.Outcome, bool) {
	word, flag := ending(source.Entry(in.endings, i)), in.succeeded.At(i)
	switch {
	case word != 0 && word < endedBadly:
		return trace.Outcome(word), true
	case word != endedBadly && flag == trace.True:
		return trace.Success, true
	case word != endedBadly && flag == trace.NoFlag:
		return trace.Unrecorded, false
	}
	if outcome := source.OutcomeOf(status, fault); outcome != trace.Success {
		return outcome, true
	}
	if in.neverSent(i) {
		return trace.Undispatched, true
	}
	return trace.Failed, true
}

// inferred returns the outcome that the status, the error or the times show.
func (in *signs) inferred(i int, status trace.Count, fault trace.Outcome) trace.Outcome {
	ended := in.ended(i)
	open := !ended && (in.EndedAt != nil || in.E2E != nil)
	switch {
	case fault != trace.Unrecorded || source.IsHTTPStatus(status):
		return source.OutcomeOf(status, fault)
	case in.neverSent(i):
		return trace.Undispatched
	case open:
		return trace.Unfinished
	case status.Known():
		return trace.Failed
	case ended && in.recordsErrors:
		return trace.Success
	}
	return trace.Unrecorded
}

func (in *signs) ended(i int) bool { return in.EndedAt.At(i).Known() || in.E2E.At(i).Known() }

func (in *signs) neverSent(i int) bool {
	return in.DispatchedAt != nil && !in.DispatchedAt[i].Known() && in.IntendedAt.At(i).Known() && !in.ended(i)
}
