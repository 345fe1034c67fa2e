package measure

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// sharingAnID returns every row whose id stands more than once, and those that only share its hash.
// A Bloom filter finds the few hashes that may repeat, since a map of all ids would cost more than the rest of the audit.
func (q *requests) sharingAnID(w *workshop) (rows []int) {
	if q.RequestID.Ends == nil {
		return nil
	}
	hashes, seed := w.take(q.Rows), maphash.MakeSeed()
	defer w.give(hashes)
	w.divide(q.Rows, func(from, to int) {
		for i := from; i < to; i++ {
			if hashes[i] = trace.NoTime; len(q.RequestID.At(i)) > 0 {
				hashes[i] = trace.Nanos(maphash.Bytes(seed, q.RequestID.At(i)) >> 1)
			}
		}
	})

	times := mayRepeat(hashes, w.crew)
	suspects := newBloom(2 * len(times))
	for hash := range times {
		suspects.add(uint64(hash))
	}
	for i, hash := range hashes {
		if !suspects.has(uint64(hash)) {
			continue
		}
		if n, suspect := times[hash]; suspect {
			times[hash], rows = n+1, append(rows, i)
		}
	}
	shared := rows[:0]
	for _, i := range rows {
		if times[hashes[i]] > 1 {
			shared = append(shared, i)
		}
	}
	return shared
}

// mayRepeat returns, with a count of 0, every hash that stands twice and a few that don't. Each hand takes the
// hashes of some residues, so that none shares a filter.
func mayRepeat(hashes []trace.Nanos, hands crew) map[trace.Nanos]int {
	const residues = 256
	var mutex sync.Mutex
	suspects := map[trace.Nanos]int{}
	hands.divide(residues, func(from, to int) {
		var batch [512]trace.Nanos
		seen := newBloom(len(hashes) * (to - from) / residues)
		for part := range slices.Chunk(hashes, len(batch)) {
			// Picking without a branch, and then probing in a row, lets the misses of the cache overlap.
			n := 0
			for _, hash := range part {
				step := 0
				if uint(int(uint8(hash>>24))-from) < uint(to-from) {
					step = 1
				}
				batch[n], n = hash, n+step
			}
			for _, hash := range batch[:n] {
				if hash.Known() && seen.add(uint64(hash)) {
					mutex.Lock()
					suspects[hash] = 0
					mutex.Unlock()
				}
			}
		}
	})
	return suspects
}

// bloom keeps all the bits of one hash in one word, so that a look costs one miss of the cache.
type bloom []uint64

func newBloom(hashes int) bloom { return make(bloom, hashes/4+1) }

func (b bloom) place(hash uint64) (word *uint64, bits uint64) {
	return &b[(hash>>31&(1<<32-1))*uint64(len(b))>>32], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63)
}

func (b bloom) has(hash uint64) bool {
	word, bits := b.place(hash)
	return *word&bits == bits
}

// add reports whether the hash may have been there before.
func (b bloom) add(hash uint64) bool {
	word, bits := b.place(hash)
	had := *word&bits == bits
	*word |= bits
	return had
}
