// Package trace is the one model of a run: its rows as columns, and what is declared and known about them.
package trace

import (
	"math"

	"github.com/traceaudit/traceaudit/schema"
)

// Nanos is a time on the trace's clock, or a duration.
type Nanos int64

// NoTime marks a time that didn't happen or wasn't recorded. It sorts before every real one.
const NoTime Nanos = math.MinInt64

// MaxTime bounds every time and duration, in both directions, so that no sum or difference of two overflows.
const MaxTime Nanos = math.MaxInt64 / 2

// Units of Nanos.
const (
	Microsecond Nanos = 1e3
	Millisecond Nanos = 1e6
	Second      Nanos = 1e9
)

// Known reports whether t was recorded.
func (t Nanos) Known() bool { return t != NoTime }

// Bounded clamps a known t to MaxTime.
func (t Nanos) Bounded() Nanos { return max(min(t, MaxTime), -MaxTime) }

// Seconds converts a known t.
func (t Nanos) Seconds() schema.Seconds { return schema.Seconds(float64(t) / 1e9) }

// FromSeconds converts s, and clamps it to MaxTime.
func FromSeconds(s schema.Seconds) Nanos {
	return Nanos(max(min(math.Round(float64(s)*1e9), float64(MaxTime-Second)), float64(Second-MaxTime)))
}

// Count is a number of tokens or attempts, or an HTTP status.
type Count int32

// NoCount marks a count that wasn't recorded.
const NoCount Count = math.MinInt32

// Known reports whether c was recorded.
func (c Count) Known() bool { return c != NoCount }

// Flag is a boolean that may be unrecorded.
type Flag uint8

// The states of a Flag.
const (
	NoFlag Flag = iota
	False
	True
)

// Digest stands for a prompt, so that repeats can be found. It means nothing outside the process, and is never written.
type Digest uint64

// NoDigest marks a prompt that wasn't recorded.
const NoDigest Digest = 0

// Times is a column of times or durations.
type Times []Nanos

// At returns row i, also of a column that is absent.
func (c Times) At(i int) Nanos {
	if c == nil {
		return NoTime
	}
	return c[i]
}

// Counts is a column of counts.
type Counts []Count

// At returns row i, also of a column that is absent.
func (c Counts) At(i int) Count {
	if c == nil {
		return NoCount
	}
	return c[i]
}

// Flags is a column of booleans.
type Flags []Flag

// At returns row i, also of a column that is absent.
func (c Flags) At(i int) Flag {
	if c == nil {
		return NoFlag
	}
	return c[i]
}

// Texts is a column of short strings in one buffer. The empty string is an unrecorded value.
type Texts struct {
	Bytes []byte
	// Ends holds where each text stops in Bytes. It is nil for an absent column, and for a packed one.
	Ends []uint32
	// width is the length of every text in a packed column.
	width int
}

// Present reports whether the trace has the column.
func (c *Texts) Present() bool { return c.Ends != nil || c.width > 0 }

// At returns row i, also of a column that is absent.
func (c *Texts) At(i int) []byte {
	if c.width > 0 {
		return c.Bytes[i*c.width:][:c.width]
	}
	return part(c.Bytes, c.Ends, i)
}

// Pack drops Ends where all texts are of one length, as UUIDs and padded counters are. No row can be added after it.
func (c *Texts) Pack() {
	if len(c.Ends) == 0 || c.Ends[0] == 0 {
		return
	}
	width := int(c.Ends[0])
	for i, end := range c.Ends {
		if int(end) != (i+1)*width {
			return
		}
	}
	c.Ends, c.width = nil, width
}

// Append adds a row.
func (c *Texts) Append(text []byte) {
	c.Bytes = append(c.Bytes, text...)
	c.Ends = append(c.Ends, uint32(len(c.Bytes)))
}

// Lists is a column with a list of durations in each row.
type Lists struct {
	Values []Nanos
	// Ends holds where each row stops in Values. It is nil for an absent column.
	Ends []uint32
}

// At returns row i, also of a column that is absent.
func (c Lists) At(i int) []Nanos { return part(c.Values, c.Ends, i) }

// Append adds a row.
func (c *Lists) Append(values []Nanos) {
	c.Values = append(c.Values, values...)
	c.Ends = append(c.Ends, uint32(len(c.Values)))
}

func part[T any](all []T, ends []uint32, i int) []T {
	switch {
	case ends == nil:
		return nil
	case i == 0:
		return all[:ends[0]]
	}
	return all[ends[i-1]:ends[i]]
}

// Trace holds a row per attempt, in the file's order. A column is nil when no row has a value in it, and has Rows
// entries otherwise. No two columns share memory, since measuring a run rearranges them in place.
type Trace struct {
	Rows int

	RequestID Texts
	Attempt   Counts

	IntendedAt, DispatchedAt, FirstTokenAt, EndedAt Times
	// TTFT and E2E run from the dispatch. They count only where the two times are missing.
	TTFT, E2E Times
	ITL       Lists
	// ConnectionWait is the part of the latency that was spent waiting for a connection, where the tool's own figures
	// leave it out. The dispatch comes before it.
	ConnectionWait Times

	// Outcome is never nil. Its reader has worked it out from the status or the error where it was not given.
	Outcome    []Outcome
	HTTPStatus Counts
	// Errored marks the rows that came with an error. The error's text is never kept.
	Errored Flags

	InputTokens, OutputTokens, RequestedOutputTokens, CachedTokens Counts
	FinishReason                                                   []Finish

	Prompt            []Digest
	SessionID         Texts
	Phase             []Phase
	QualityOK, Billed Flags
}
