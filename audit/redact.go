package audit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/traceaudit/traceaudit/audit/internal/find"
	"github.com/traceaudit/traceaudit/schema"
)

// Redact removes keys, and the user and query parts of URLs, from an error's message before it is shown. A report
// needs none of this: [Check] has done it.
func Redact(message string) string { return find.RedactMessage(message) }

// redact covers the text that reaches a report other than through a config: paths, errors and request ids.
func redact(report *schema.Report) {
	for i, path := range report.Settings.Paths {
		if strings.Contains(path, "://") {
			report.Settings.Paths[i] = find.Shown(path)
		}
	}
	for i := range report.Errors {
		report.Errors[i].Message = Redact(report.Errors[i].Message)
	}
	for i := range report.Runs {
		for k := range report.Runs[i].Findings {
			f := &report.Runs[i].Findings[k]
			// An id with a space may be a prompt.
			f.Examples = slices.DeleteFunc(slices.Clone(f.Examples), func(id string) bool {
				return strings.ContainsFunc(id, unicode.IsSpace) || find.Redact(id) != id
			})
		}
	}
}

// redactPolicy covers the reasons of waivers, which often link to a ticket or a dashboard.
func redactPolicy(p *schema.Policy) {
	p.Waivers = slices.Clone(p.Waivers)
	for i := range p.Waivers {
		p.Waivers[i].Reason = Redact(p.Waivers[i].Reason)
	}
}
