package main

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/traceaudit/traceaudit/audit"
)

// withLimitFlags adds the flags of every command that reads evidence.
func withLimitFlags(flags ...cli.Flag) []cli.Flag {
	return append(flags,
		&cli.StringFlag{Name: "max-line", Usage: "read a line or a value of up to `SIZE` (default: 128MiB)"},
		&cli.StringFlag{Name: "max-rows", Usage: "read up to `N` rows a file (default: 12M, more in a large file)"},
		&cli.StringFlag{Name: "max-expanded", Usage: "unpack a file to at most `SIZE` (default: 1.5GiB, or 200-fold)"},
	)
}

func limitsOf(c *cli.Context) (limits audit.Limits, err error) {
	for _, flag := range []struct {
		name, example string
		into          *int64
	}{{"max-line", "512MiB", &limits.Line}, {"max-rows", "50000000 or 50M", &limits.Rows}, {"max-expanded", "20GiB", &limits.Expanded}} {
		if !c.IsSet(flag.name) {
			continue
		}
		n, err := humanize.ParseBytes(c.String(flag.name))
		if err != nil || n == 0 {
			return limits, fmt.Errorf("--%s is %q. Give a number above 0, as in %s.", flag.name, c.String(flag.name), flag.example)
		}
		*flag.into = int64(min(n, math.MaxInt64))
	}
	return limits, nil
}
