package cohort

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// sparse is a column of durations that few rows have.
type sparse struct {
	// rows are sorted.
	rows   []int
	values trace.Times
}

func newSparse(room int) sparse { return sparse{make([]int, 0, room), make(trace.Times, 0, room)} }

// add takes a row that comes after all the others.
func (s *sparse) add(row int, value trace.Nanos) {
	s.rows, s.values = append(s.rows, row), append(s.values, value)
}

// at is unknown for a row without a value.
func (s *sparse) at(row int) trace.Nanos {
	if k, found := slices.BinarySearch(s.rows, row); found {
		return s.values[k]
	}
	return trace.NoTime
}

func (s *sparse) pick(rows []int) (picked sparse) {
	for k, row := range rows {
		if at, found := slices.BinarySearch(s.rows, row); found {
			picked.add(k, s.values[at])
		}
	}
	return picked
}

// without closes the column up over some sorted rows, in place.
func (s *sparse) without(rows []int) sparse {
	kept := sparse{s.rows[:0], s.values[:0]}
	for k, row := range s.rows {
		if before, removed := slices.BinarySearch(rows, row); !removed {
			kept.add(row-before, s.values[k])
		}
	}
	return kept
}
