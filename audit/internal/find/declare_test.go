package find

import (
	"fmt"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

func parsed(t *testing.T, text string) schema.Config {
	t.Helper()
	config, err := schema.ParseConfig("audit.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestConflicts(t *testing.T) {
	for _, c := range []struct{ owner, tool, want string }{
		{"arrival: {rate: 200/min}", "arrival: {rate: 3.33}", "[]"},
		{"arrival: {rate: 100}", "arrival: {rate: 80}", "[{arrival.rate 100/s 80/s r}]"},
		{"arrival: {mode: open, rate: 5}", "arrival: {mode: closed, concurrency: 8}", "[{arrival.mode open closed r}]"},
		{"arrival: {pattern: poisson}", "arrival: {pattern: gamma, cv: 1}", "[]"},
		{"arrival: {pattern: constant}", "arrival: {pattern: poisson}", "[{arrival.pattern constant poisson r}]"},
		{"arrival: {pattern: gamma, cv: 2}", "arrival: {pattern: gamma, cv: 3}", "[{arrival.cv 2 3 r}]"},
		{"arrival: {requests: 1000}", "arrival: {requests: 1001}", "[{arrival.requests 1000 1001 r}]"},
		{"window: {duration: 1m}", "window: {duration: 30}", "[{window.duration 60 s 30 s r}]"},
		{"system: {model: a}", "system: {model: b}", "[]"},
	} {
		if got := fmt.Sprint(conflicts(parsed(t, c.owner), parsed(t, c.tool), "r")); got != c.want {
			t.Errorf("%s against %s: got %s, want %s", c.owner, c.tool, got, c.want)
		}
	}
}

func TestLaterDeclarationsWin(t *testing.T) {
	settings, err := usersSettings([]string{"arrival.rate=9"})
	if err != nil {
		t.Fatal(err)
	}
	owner := parsed(t, "reported: {throughput: 7/s, e2e: {p99: 1.2s}}\nrun: {command: b --api-key abc}")
	u := &Unit{path: "result.json", configs: layers{{Config: owner}}, settings: settings}
	var e trace.Evidence
	u.declare(&e, schema.Config{
		Arrival: schema.Arrival{Mode: schema.Open, Rate: schema.Known[schema.Rate](8)},
		Reported: schema.Reported{
			Throughput: schema.Known(schema.Stated{Value: 5}), E2E: map[string]schema.Stated{"p99": {Value: 1.234}},
		},
	})
	if !e.Config.Arrival.Rate.Is(9) || len(e.Conflicts) > 0 || e.Config.Run.Command != "b --api-key [redacted]" {
		t.Errorf("got %+v with %v", e.Config, e.Conflicts)
	}
	if got := e.Config.Origins["arrival.mode"].Path; got != "result.json" {
		t.Errorf("the mode was declared in %q", got)
	}
	if len(e.Notes) != 2 || !strings.HasPrefix(e.Notes[0], "run.command calls no") ||
		!strings.HasSuffix(e.Notes[1], "result.json: throughput is 5 there and 7 in the config.") {
		t.Errorf("got the notes %q", e.Notes)
	}
}
