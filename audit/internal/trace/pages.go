package trace

import "unsafe"

// Make is make for a column of values without pointers. A large one is put on huge pages where the system has them:
// at ten million rows, faulting small pages in takes a fifth of the audit's time.
func Make[S ~[]E, E any](n int) S {
	const worthAsking = 8 << 20
	column := make(S, n)
	if n > 0 {
		if size := n * int(unsafe.Sizeof(column[0])); size >= worthAsking {
			askForHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&column[0])), size))
		}
	}
	return column
}
