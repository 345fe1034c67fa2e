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
