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
