package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/traceaudit/traceaudit/schema"
)

// Report covers the text that reaches a report other than through a config: paths, errors and request ids.
func Report(report *schema.Report) {
	for i, path := range report.Settings.Paths {
		report.Settings.Paths[i] = URL(path)
	}
	for i := range report.Errors {
		report.Errors[i].Message = Message(report.Errors[i].Message)
	}
	for i := range report.Runs {
		for k := range report.Runs[i].Findings {
			f := &report.Runs[i].Findings[k]
			// An id with a space may be a prompt.
			f.Examples = slices.DeleteFunc(slices.Clone(f.Examples), func(id string) bool {
				return strings.ContainsFunc(id, unicode.IsSpace) || Text(id) != id
			})
		}
	}
}

// Policy covers the reasons of waivers, which often link to a ticket or a dashboard.
func Policy(p *schema.Policy) {
	p.Waivers = slices.Clone(p.Waivers)
	for i := range p.Waivers {
		p.Waivers[i].Reason = Message(p.Waivers[i].Reason)
	}
}
