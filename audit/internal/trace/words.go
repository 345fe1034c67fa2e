package trace

// Outcome is how an attempt ended.
type Outcome uint8

// The outcomes. Unrecorded is a row that ended, in a layout that doesn't say how.
const (
	Unrecorded Outcome = iota
	Success
	Rejected
	Failed
	Timeout
	Cancelled
	Unfinished
	Undispatched
)

// String returns the canonical word, which is empty for Unrecorded.
func (o Outcome) String() string {
	return [...]string{"", "success", "rejected", "failed", "timeout", "cancelled", "unfinished", "undispatched"}[o]
}

// Unsuccessful reports whether the attempt is known to have ended without an answer.
func (o Outcome) Unsuccessful() bool { return o >= Rejected && o <= Cancelled }

// Settled reports whether the attempt has a final outcome.
func (o Outcome) Settled() bool { return o == Success || o.Unsuccessful() }

// Phase is the part of a run that a request belongs to.
type Phase uint8

// The phases.
const (
	NoPhase Phase = iota
	Cold
	Warmup
	Steady
	Burst
)

// String returns the canonical word, which is empty for NoPhase.
func (p Phase) String() string { return [...]string{"", "cold", "warmup", "steady", "burst"}[p] }

// Finish is why the model stopped writing.
type Finish uint8

// The finish reasons.
const (
	NoFinish Finish = iota
	Stopped
	LengthReached
	Filtered
	ToolCall
	Aborted // the server gave up, or reported an error
	OtherFinish
)

// String returns the canonical word, which is empty for NoFinish.
func (f Finish) String() string {
	return [...]string{"", "stop", "length", "content_filter", "tool_calls", "error", "other"}[f]
}
