package source

import (
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit/internal/store"
	"github.com/traceaudit/traceaudit/schema"
)

func TestAFileInTwoFormsStillPairs(t *testing.T) {
	for names, want := range map[string]string{
		"results.bin report.json report.txt":                   "results.bin+report.json report.txt",
		"results.bin results.csv report.txt":                   "results.bin+report.txt results.csv+report.txt",
		"results-a.bin results-b.bin report-b.txt report.json": "results-a.bin results-b.bin+report-b.txt report.json",
		"results.bin raw.bin report.json":                      "results.bin raw.bin report.json",
	} {
		var files Files
		for name := range strings.FieldsSeq(names) {
			role := schema.TraceFile
			if strings.HasPrefix(name, "report") {
				role = schema.SummaryFile
			}
			files = append(files, File{store.FromBytes(name, nil), role})
		}
		var groups []string
		for _, group := range Pair(files) {
			var paths []string
			for _, f := range group {
				paths = append(paths, f.Path)
			}
			groups = append(groups, strings.Join(paths, "+"))
		}
		wantSame(t, names, strings.Join(groups, " "), want)
	}
}
