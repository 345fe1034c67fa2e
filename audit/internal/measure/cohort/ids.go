package cohort

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// sharingAnID returns every row whose id stands more than once, and those that only share its hash. The rows of one
// id stand together, in the order of their attempts. A map of all ids would cost more than the rest of the audit.
func (q *Requests) sharingAnID(w *stats.Workspace) []int {
	if !q.RequestID.Present() {
		return nil
	}
	h := idHashes{ids: &q.RequestID, seed: maphash.MakeSeed(), all: w.Take(q.Rows)}
	defer w.Give(h.all)
	h.pileUp(w.WorkerPool)
	shared := make([][]int, h.piles)
	w.Divide(h.piles, func(from, to int) {
		var pile, slots []entry
		for p := from; p < to; p++ {
			pile = h.appendPile(pile[:0], p)
			// Hashes spread evenly, so a pile that is far too high holds copies, which take no slot.
			size := 4 << bits.Len(uint(min(len(pile), pileRows)))
			slots = slices.Grow(slots[:0], size)[:size]
			shared[p] = q.rowsOf(repeated(pile, slots))
		}
	})
	return slices.Concat(shared...)
}

// An entry has the hash of an id in its upper half, and the row in its lower. It is never 0, which marks a free slot.
// It is of the type that a workspace lends.
type entry = trace.Nanos

const (
	rowBits = 32
	rowMask = 1<<rowBits - 1
)

// rowsOf orders the rows by their hash, which is quick, and only those of one hash by their request.
func (q *Requests) rowsOf(entries []entry) []int {
	slices.Sort(entries)
	entries = slices.Compact(entries)
	rows, first := make([]int, len(entries)), 0
	for k, e := range entries {
		rows[k] = int(e & rowMask)
		if k+1 == len(entries) || entries[k+1]>>rowBits != e>>rowBits {
			slices.SortFunc(rows[first:k+1], q.byRequest)
			first = k + 1
		}
	}
	return rows
}

// The sizes of a block and of a pile keep the work on each within a core's cache.
const (
	blockRows = 1 << 15
	pileRows  = 1 << 14
)

// idHashes deals the hashes of ids onto piles, so that equal ones meet in a table that is small.
type idHashes struct {
	ids  *trace.Texts
	seed maphash.Seed
	// all has a stretch for each block of rows, in which the block's entries stand pile by pile.
	all []entry
	// starts holds, for each block, where in its stretch each pile starts and the last one ends.
	starts [][]int32
	piles  int
}

func (h *idHashes) pileUp(workers stats.WorkerPool) {
	h.piles = 1 << bits.Len(uint(len(h.all)/pileRows))
	h.starts = make([][]int32, (len(h.all)+blockRows-1)/blockRows)
	workers.Divide(len(h.starts), func(from, to int) {
		buffer := make([]uint64, min(len(h.all), blockRows))
		for block := from; block < to; block++ {
			h.starts[block] = h.deal(block*blockRows, buffer)
		}
	})
}

// deal fills the stretch of the block that begins at a row. The lower half of a hash chooses its pile.
func (h *idHashes) deal(first int, buffer []uint64) (starts []int32) {
	stretch, mask := h.all[first:min(first+blockRows, len(h.all))], uint64(h.piles-1)
	hashes, starts := buffer[:len(stretch)], make([]int32, h.piles+1)
	clear(hashes)
	for i := range hashes {
		if id := h.ids.At(first + i); len(id) > 0 {
			hashes[i] = maphash.Bytes(h.seed, id) | 1<<63
			starts[hashes[i]&mask]++
		}
	}
	for pile := range h.piles {
		starts[pile+1] += starts[pile]
	}
	// Each of the starts now holds its pile's end, and steps back from there.
	for i, hash := range hashes {
		if hash != 0 {
			starts[hash&mask]--
			stretch[starts[hash&mask]] = entry(hash&^rowMask) | entry(first+i)
		}
	}
	return starts
}

func (h *idHashes) appendPile(pile []entry, p int) []entry {
	for block, starts := range h.starts {
		pile = append(pile, h.all[block*blockRows:][starts[p]:starts[p+1]]...)
	}
	return pile
}

// repeated returns the entries whose hash stands more than once, some of them twice. The number of slots is a power of
// two, and more than that of the distinct hashes.
func repeated(pile, slots []entry) (found []entry) {
	clear(slots)
	mask := entry(len(slots) - 1)
	for _, e := range pile {
		at := e >> rowBits & mask
		for slots[at] != 0 && slots[at]>>rowBits != e>>rowBits {
			at = (at + 1) & mask
		}
		if slots[at] != 0 {
			found = append(found, slots[at], e)
		}
		slots[at] = e
	}
	return found
}
