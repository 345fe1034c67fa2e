package printed

import (
	"bytes"
	"regexp"

	"github.com/traceaudit/traceaudit/audit/internal/read/store"
)

// labelledNumber is the end of a label and the start of its value.
var labelledNumber = regexp.MustCompile(`[\pL)\]][ \t]*[:=|│]?[ \t]+\d`)

// isFlat reports whether a line has so many labelled numbers, and nothing in it that parts them.
func isFlat(line []byte, fewest int) bool {
	return len(labelledNumber.FindAllIndex(line, fewest)) == fewest && !inlineBreak.Match(line)
}

// IsFlattened reports whether a tool's summary is all on one line, with at most a title above it.
func IsFlattened(text []byte) bool {
	const mostAbove, fewest = 2, 3
	text = bytes.TrimSpace(text)
	last := bytes.LastIndexAny(text, "\r\n") + 1
	return bytes.Count(text, []byte("\n")) <= mostAbove && isFlat(text[last:], fewest)
}

// HoldsFlattened reports whether the head of a file has a line with a form's signature and a block's worth of figures.
func HoldsFlattened(file *store.File, forms []*Form) (found bool) {
	// No tool prints this many in one line.
	const fewest = 6
	head, _ := file.Head() // A file that can't be read holds nothing.
	var signatures []string
	for _, form := range forms {
		signatures = append(signatures, form.Signatures...)
	}
	marks := newSieve(signatures)
	if !marks.finds(head) {
		return false
	}
	lines := newSplitter(file.Path, head, func(line []byte, _ int) { found = found || marks.finds(line) && isFlat(line, fewest) })
	lines.write(head)
	lines.endLine()
	return found
}
