package audit

import (
	"github.com/traceaudit/traceaudit/audit/internal/find"
	"github.com/traceaudit/traceaudit/audit/internal/store"
)

// IsReport reports whether a file starts as traceaudit's reports do, in any format. An audit passes such files over,
// and a caller may replace one without losing evidence.
func IsReport(path string) bool {
	file, err := store.Open(path)
	if err != nil {
		return false
	}
	head, err := file.Head()
	return err == nil && find.IsReport(head)
}

// Redact removes keys, payloads, and the user and query parts of URLs from a text, as is done for all that a report holds.
func Redact(text string) string { return find.Redact(text) }
