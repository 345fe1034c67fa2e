package stats

import (
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Union answers order statistics of two samples together. Many unions can share a large sample, and with it the work
// of ordering its values.
type Union struct{ Shared, Own *Sample }

// Len is the number of values.
func (u Union) Len() int { return u.Shared.Len() + u.Own.Len() }

// Mean is exact, whatever the order of the rows.
func (u Union) Mean() schema.Seconds { return mean(u.Shared.Values, u.Own.Values) }

// At returns the value that a sort would put at index k.
func (u Union) At(k int) trace.Nanos {
	// Find how many of the k + 1 least are its own.
	low, high := max(k+1-u.Shared.Len(), 0), min(k+1, u.Own.Len())
	for low < high {
		if taken := (low + high) / 2; u.Own.at(taken) < u.Shared.at(k-taken) {
			low = taken + 1
		} else {
			high = taken
		}
	}
	value := trace.NoTime
	if low > 0 {
		value = u.Own.at(low - 1)
	}
	if low <= k {
		value = max(value, u.Shared.at(k-low))
	}
	return value
}

// Interpolated is the value at a position between two indexes, in seconds.
func (u Union) Interpolated(position float64) float64 { return interpolated(u.At, u.Len(), position) }
