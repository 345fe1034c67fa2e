package find

import (
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
)

// reportStart matches the start of each format that package report writes. A test of the command holds the two together.
var reportStart = lazy.Regexp(`\A(?:` + strings.Join([]string{
	`(?:.*\n){0,4}(?:.*  )?(?:PASS|FAIL)  .*\n(?:      .*\n)*\n(?:System|Declared)  `,     // text, of one run
	`(?:PASS|FAIL)  [\d,]+ of [\d,]+ runs failed the audit\.`,                             // of several
	`\n[\d,]+ inputs? could not be audited\.`,                                             // of none
	`\{\s*"version": ?\d+,\s*"tool_version": ?"[^"]*",\s*"passed":`,                       // json
	`\{"audited_by":"traceaudit `,                                                         // jsonl
	`audited_by,name,path,`,                                                               // csv
	`(?s:PAR1.{0,64}traceaudit \d)`,                                                       // parquet
	`Subject: .*\n\nHello,\n\nThank you for sharing (?s:.*)\swith\straceaudit\.`,          // letter
	`## traceaudit: (?:PASS|FAIL|comparison)\n`,                                           // markdown
	`\{\s*"\$schema": "[^"]*sarif[^{]*(?:\{[^{]*){2}\{\s*"name": "traceaudit"`,            // sarif
	`<\?xml .*\n<testsuites name="traceaudit"`,                                            // junit
	`::(?:error|warning|notice) (?:file=.*,)?title=[a-z-]+::`,                             // github
	`\[\]\n\z|\[\s*\{\s*"description": ".*",\s*"check_name": "[a-z-]+",\s*"fingerprint":`, // gitlab
	`<!doctype html>(?s:.*)(?:<meta name="generator" content="|<title>[^<]*)traceaudit`,   // html
	`(?:These [\d,]+ results (?:may|make) |There is nothing to set side by side: )`,       // a comparison's text
	`group,name,figure,median,unit,source,`,                                               // and its csv
}, "|") + `)`)

// IsReport tells one of our own reports, in any format, by the head of its file.
func IsReport(head []byte) bool {
	const enough = 16 << 10
	return reportStart().Match(head[:min(len(head), enough)])
}
