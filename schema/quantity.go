package schema

// Seconds is a duration. A config may write it with a unit, as in 200ms.
type Seconds float64

// Rate is a number of events per second. A config may write it as 80, 80/s or 4800/min.
type Rate float64

// Instant is a time on a trace's own clock, in nanoseconds.
type Instant int64

// Stated is a figure as its owner published it.
type Stated struct {
	// Value is in seconds, per second, or a share of 1.
	Value float64
	// Step is what one unit of the last digit given is worth: 0.001 for 378ms. It is 0 for an unrounded figure.
	Step float64
}

// Share is a part of 1. A config may write it as 0.02 or 2%.
type Share float64
