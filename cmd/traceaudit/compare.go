package main

import (
	"errors"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/traceaudit/traceaudit/audit"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/report"
)

func compareCommand() *cli.Command {
	shared := slices.DeleteFunc(checkCommand().Flags, func(flag cli.Flag) bool {
		return slices.Contains([]string{"follow-up", "published", "shard", "format", "details", "output", "table"}, flag.Names()[0])
	})
	return &cli.Command{
		Name:      "compare",
		Usage:     "rank results that were measured under like conditions",
		UsageText: "traceaudit compare PATH... [FLAGS]",
		Description: `Puts results that were measured under like conditions in one group, and ranks them only within
that group. Several runs of one system count as repeats, and a rank test says whether two
systems really differ. To learn who meets a demand, use check with --policy instead.

A PATH is anything that check takes, a stored JSON report, or a table of results in CSV, TSV,
JSON, Parquet or Markdown.

  traceaudit compare leaderboard.csv -o comparison.html
  traceaudit compare vendor-a/ vendor-b/ --set slo.e2e=2s
  traceaudit compare results/ --by system.precision

The exit status is 0 if the comparison passes, 1 if a finding fails it (see --fail-on), and 2
if an input could not be read.`,
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{Name: "by", Usage: "compare the values of the config key `KEY` (default: system.name and system.hardware); repeatable"},
			&cli.StringFlag{Name: "format", Usage: "print as `NAME` (default: text): " + words.OneOf(report.ComparisonFormats()), Value: string(report.Text)},
			&cli.BoolFlag{Name: "details", Usage: "print every figure, test and finding"},
			outputFlag("also write the comparison to `FILE`, in the format of its extension; write NAME=FILE to choose a format; repeatable"),
		}, shared...),
		Action: compare,
	}
}

func compare(c *cli.Context) error {
	paths := c.Args().Slice()
	if len(paths) == 0 {
		return errors.New("compare needs a path. Give runs, stored reports, or a table of results.")
	}
	return auditAndDeliver(c, report.ComparisonFormats(), "No comparison was written.", func(opts audit.Options) (result, error) {
		comparison, err := audit.Compare(c.Context, paths, audit.CompareOptions{Options: opts, By: c.StringSlice("by")})
		if err != nil {
			return result{}, err
		}
		var inputs []string
		for _, file := range comparison.Files {
			inputs = append(inputs, file.Path)
		}
		return result{
			inputs: inputs, errors: comparison.Errors, passed: comparison.Passed, empty: len(comparison.Groups) == 0,
			render: func(w io.Writer, format report.Format, options report.Options) error {
				return report.WriteComparison(w, comparison, format, options)
			},
		}, nil
	})
}
