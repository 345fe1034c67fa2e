package audit

import "github.com/traceaudit/traceaudit/audit/internal/redact"

// Redact removes keys, and the user and query parts of URLs, from an error's message before it is shown. A report
// needs none of this: [Check] has done it.
func Redact(message string) string { return redact.Message(message) }
