package store

// The limits on evidence. Each lies far above what a benchmark writes.
const (
	// MaxLine bounds, in bytes, one line of a text file and one string or row of a JSON document.
	MaxLine = 256 << 20
	// MaxDepth bounds the nesting of JSON objects and arrays.
	MaxDepth = 256
	// MaxExpanded bounds, in bytes, what a compressed file may expand to.
	MaxExpanded = 64 << 30
	// HeadSize is how many bytes of a file Head returns.
	HeadSize = 64 << 10
)

// The limits on an archive, with all the archives in it.
const (
	// It may expand to maxRatio times its size, and always to leastExpansion bytes.
	maxRatio       = 200
	leastExpansion = 1 << 30
	maxNesting     = 3
	maxMembers     = 1 << 20
	maxMemberName  = 4096
)
