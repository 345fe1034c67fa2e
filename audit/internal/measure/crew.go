package measure

import (
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/traceaudit/traceaudit/audit/internal/contain"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// crew is how many goroutines work on one run. Its tasks write to different places, so its size changes no result.
type crew int

// newCrew leaves a small run to one goroutine.
func newCrew(jobs, rows int) crew {
	const worthSharing = 20_000
	if rows < worthSharing {
		return 1
	}
	return crew(max(jobs, 1))
}

// do runs tasks that don't depend on each other. Put the longest first.
func (c crew) do(tasks ...func()) {
	if c <= 1 {
		for _, task := range tasks {
			task()
		}
		return
	}
	var group errgroup.Group
	group.SetLimit(int(c))
	for _, task := range tasks {
		group.Go(func() error { return contain.Relay(task) })
	}
	if cause := group.Wait(); cause != nil {
		panic(cause)
	}
}

// divide shares out n rows.
func (c crew) divide(n int, work func(from, to int)) {
	tasks := make([]func(), max(c, 1))
	for k := range tasks {
		tasks[k] = func() { work(n*k/len(tasks), n*(k+1)/len(tasks)) }
	}
	c.do(tasks...)
}

// scratch lends out buffers of a value per row. A dozen are needed in turn, and the collector would let them pile up.
type scratch struct {
	mutex sync.Mutex
	free  [][]trace.Nanos
}

func (s *scratch) take(n int) []trace.Nanos {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if last := len(s.free) - 1; last >= 0 && cap(s.free[last]) >= n {
		buffer := s.free[last]
		s.free = s.free[:last]
		return buffer[:n]
	}
	return make([]trace.Nanos, n)
}

func (s *scratch) give(buffer []trace.Nanos) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.free = append(s.free, buffer)
}

// workshop is what the measuring of one run has to work with.
type workshop struct {
	crew
	scratch
}

// sorted gathers and sorts the known times of n rows.
func (w *workshop) sorted(n int, value func(i int) trace.Nanos) trace.Times {
	times := fill(w.take(n), value)
	sortTimes(times)
	return times
}
