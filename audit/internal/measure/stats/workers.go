package stats

import (
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/traceaudit/traceaudit/audit/internal/contain"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// WorkerPool is how many goroutines work on one run. Its tasks write to different places, so its size changes no result.
type WorkerPool int

// NewWorkerPool leaves a small run to one goroutine.
func NewWorkerPool(jobs, rows int) WorkerPool {
	const worthSharing = 20_000
	if rows < worthSharing {
		return 1
	}
	return WorkerPool(max(jobs, 1))
}

// Do runs tasks that don't depend on each other. Put the longest first.
func (p WorkerPool) Do(tasks ...func()) {
	if p <= 1 {
		trace.InTurn(tasks...)
		return
	}
	var group errgroup.Group
	group.SetLimit(int(p))
	for _, task := range tasks {
		group.Go(func() error { return contain.Relay(task) })
	}
	if cause := group.Wait(); cause != nil {
		panic(cause)
	}
}

// Divide shares out n rows.
func (p WorkerPool) Divide(n int, work func(from, to int)) {
	tasks := make([]func(), max(p, 1))
	for k := range tasks {
		tasks[k] = func() { work(n*k/len(tasks), n*(k+1)/len(tasks)) }
	}
	p.Do(tasks...)
}

// BufferPool lends out buffers of a value per row. A dozen are needed in turn, and the collector would let them pile up.
type BufferPool struct {
	// Room is the least capacity of a buffer, so that one serves for any part of the rows.
	Room  int
	mutex sync.Mutex
	free  [][]trace.Nanos
}

// Take lends a buffer of n values, which may hold anything.
func (b *BufferPool) Take(n int) []trace.Nanos {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	at := slices.IndexFunc(b.free, func(buffer []trace.Nanos) bool { return cap(buffer) >= n && cap(buffer) <= 2*max(n, b.Room) })
	if at < 0 {
		return make([]trace.Nanos, n, max(n, b.Room))
	}
	buffer := b.free[at]
	b.free = slices.Delete(b.free, at, at+1)
	return buffer[:n]
}

// Give returns a buffer to the pool.
func (b *BufferPool) Give(buffer []trace.Nanos) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.free = append(b.free, buffer)
}

// Workspace is what the measuring of one run has to work with.
type Workspace struct {
	WorkerPool
	BufferPool
}

// SortedCopy sorts the known times of a column, in a borrowed buffer.
func (w *Workspace) SortedCopy(column trace.Times) trace.Times {
	times, kept := w.Take(len(column)), 0
	for _, t := range column {
		times[kept] = t
		if t.Known() {
			kept++
		}
	}
	SortTimes(times[:kept])
	return times[:kept]
}

// Sorted gathers and sorts the known times of n rows.
func (w *Workspace) Sorted(n int, value func(i int) trace.Nanos) trace.Times {
	times := Fill(w.Take(n), value)
	SortTimes(times)
	return times
}
