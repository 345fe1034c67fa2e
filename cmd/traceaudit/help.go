package main

import (
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwarp"
	"github.com/urfave/cli/v2"
)

// flagHelp is a flag's entry in --help. The library's own writes a repeatable flag twice, and does not wrap.
// As there, the word in backquotes names the flag's value.
func flagHelp(flag cli.Flag) string {
	const usageWidth = 70
	var names []string
	for _, name := range flag.Names() {
		names = append(names, "--"[:min(2, len(name))]+name)
	}
	heading, usage := strings.Join(names, ", "), ""
	if documented, ok := flag.(cli.DocGenerationFlag); ok {
		usage = documented.GetUsage()
	}
	if parts := strings.Split(usage, "`"); len(parts) == 3 {
		heading, usage = heading+" "+parts[1], strings.Join(parts, "")
	}
	lines, _ := twwarp.WrapString(usage, usageWidth)
	return heading + "\t" + strings.Join(lines, "\n\t")
}
