package source

import (
	"fmt"
	"strings"
	"time"

	"github.com/traceaudit/traceaudit/audit/internal/table"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// vegetaFormat is the results of `vegeta attack`, in any of their three encodings, and the JSON or text of `vegeta report`.
var vegetaFormat = Format{Name: "vegeta", Recognise: recogniseVegeta, Read: readVegeta, Command: vegetaCommand}

func recogniseVegeta(head *table.Sniff) (schema.Role, bool) {
	if head.Container == table.JSON {
		if head.Has("latencies.mean", "requests", "status_codes", "wait") {
			return schema.SummaryFile, true
		}
		return schema.TraceFile, head.Has("code", "timestamp", "latency", "bytes_out", "bytes_in")
	}
	if isVegetaText(head) {
		return schema.SummaryFile, true
	}
	return schema.TraceFile, isVegetaGob(head) || isVegetaCSV(head)
}

func readVegeta(in Input) ([]Run, error) {
	var reports []vegetaReport
	var err error
	if file := in.First(schema.SummaryFile); file != nil {
		if reports, err = readVegetaReports(file); err != nil {
			return nil, err
		}
	}
	var attacks []*vegetaAttack
	if file := in.First(schema.TraceFile); file != nil {
		// A report covers all of a file, whatever its attacks are named.
		if attacks, err = readVegetaAttacks(file, len(reports) == 1); err != nil {
			return nil, err
		}
	}

	var runs []Run
	for _, attack := range attacks {
		runs = append(runs, attack.run())
	}
	if len(attacks) == 1 && len(reports) == 1 && !reports[0].isApartFrom(attacks[0]) {
		reports[0].addTo(&runs[0])
		return runs, nil
	}
	for _, report := range reports {
		run := newVegetaRun()
		report.addTo(&run)
		if len(attacks) > 0 {
			run.Label = "report"
			run.Notes = append(run.Notes, "The report is not about the one attack in the results beside it, so it is audited by itself.")
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func newVegetaRun() Run {
	return Run{
		Declared: schema.Config{Run: schema.Setup{Tool: "vegeta"}},
		Habits: trace.Habits{
			LumpsFailures: true,
			Percentile:    trace.Linear,
			Covers:        schema.OfEnded,
			// A t-digest of compression 100 has centroids of up to π/200 of the values.
			Slack:     trace.Slack{Rank: 0.016},
			Recording: trace.Recording{Rows: "the -output file of vegeta attack"},
		},
	}
}

func (a *vegetaAttack) run() Run {
	run := newVegetaRun()
	run.Label, run.Trace = a.name, a.rows.Trace()
	run.Columns = []schema.Mapping{{Column: "dispatched_at", From: "timestamp"}, {Column: "e2e", From: "latency", Unit: "ns"},
		{Column: "http_status", From: "code"}}
	switch missing := a.highest - a.lowest + 1 - int64(run.Trace.Rows); {
	case a.highest <= 0 || a.lowest < 0: // Early releases don't number their sends.
		run.Trace.RequestID = trace.Texts{}
	case a.restarted:
		run.Trace.RequestID = trace.Texts{}
		run.Notes = append(run.Notes, "The results of several attacks are read as one run, so its rate is that of all of them together.")
	case missing > 0:
		run.Tally.Unfinished = schema.Known(int(missing))
		run.Notes = append(run.Notes, fmt.Sprintf("The numbering of the sends skips %d that have no result. They count as unfinished.", missing))
	}
	return run
}

func vegetaCommand(line commandLine) (schema.Config, bool) {
	args, ok := line.after("vegeta", "attack")
	if !ok {
		return schema.Config{}, false
	}
	c := schema.Config{
		Arrival: schema.Arrival{Concurrency: positiveTotal(args.number("", "max-workers"))},
		Run:     schema.Setup{Timeout: lengthOfTime(args.text("30s", "timeout"))},
	}
	if !args.has("lazy") { // A lazy attack also ends with its last target.
		c.Window.Duration = lengthOfTime(args.text("", "duration"))
	}
	// "infinity" is documented as no limit, but the flag's parser leaves the default rate in force: it fixes no mode.
	count, per, _ := strings.Cut(args.text("50", "rate"), "/")
	switch hits, stated := total(numberIn(count)).Get(); {
	case !stated:
	case hits == 0:
		c.Arrival.Mode = schema.Closed
	default:
		c.Arrival.Mode, c.Arrival.Pattern = schema.Open, schema.Constant
		if period := vegetaPeriod(per); period > 0 {
			c.Arrival.Rate = schema.Known(schema.Rate(float64(hits) / period.Seconds()))
		}
	}
	return c, true
}

// vegetaPeriod reads what follows the slash of a rate, such as "m" or "100ms". It is 0 when that is no duration.
func vegetaPeriod(text string) time.Duration {
	if text == "" {
		return time.Second
	}
	period, err := time.ParseDuration(text)
	if err != nil {
		period, _ = time.ParseDuration("1" + text)
	}
	return period
}
