// Package ballast makes garbage collections rarer while the heap is small.
//
// The collector paces itself by the live heap. Start-up and an archive of small runs both keep that tiny while they
// make garbage fast. The package imports nothing, so that it is initialised before the libraries are.
package ballast

// block is never touched, so it takes no memory.
var block = make([]byte, 16<<20)

// Keep holds the block until it is called.
func Keep() int { return len(block) }
