package trace

import "golang.org/x/sys/unix"

// askForHugePages gives only advice, so its failure changes nothing. The runtime starts a large block on a page.
func askForHugePages(block []byte) { _ = unix.Madvise(block, unix.MADV_HUGEPAGE) }
