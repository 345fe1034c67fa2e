package schema

import (
	"fmt"
	"reflect"
	"testing"
)

func TestOverlay(t *testing.T) {
	for _, c := range []struct{ earlier, later, want string }{
		{"arrival: {mode: open, rate: 5}", "arrival: {rate: 9}", "arrival: {mode: open, rate: 9}"},
		{"run: {proxy: true, name: a}", "run: {proxy: false}", "run: {proxy: false, name: a}"},
		{"reported: {e2e: {p50: 1, p99: 2.5}}", "reported: {e2e: {p99: 3}}", "reported: {e2e: {p50: 1, p99: 3}}"},
		{"claims: [{id: a, duration: 1}, {id: b}]", "claims: [{id: c}]", "claims: [{id: c}]"},
		{"claims: [{id: a}]", "trace: t", "{claims: [{id: a}], trace: t}"},
		{"arrival: {pattern: gamma, cv: 2}", "arrival: {pattern: constant}", "arrival: {pattern: constant}"},
		{"arrival: {pattern: gamma, cv: 2}", "arrival: {pattern: gamma}", "arrival: {pattern: gamma, cv: 2}"},
		{"arrival: {cv: 2}", "arrival: {pattern: poisson}", "arrival: {pattern: poisson}"},
		{"arrival: {pattern: poisson}", "arrival: {cv: 2}", "arrival: {cv: 2}"},
		{"arrival: {mode: open, pattern: poisson, cv: 1}", "arrival: {mode: closed}", "arrival: {mode: closed}"},
		{"columns: {e2e: took}", "columns: {e2e: {unit: ms}}", "columns: {e2e: {from: took, unit: ms}}"},
		{"columns: {e2e: {from: took, unit: ms}}", "columns: {e2e: e2e}", "columns: {e2e: e2e}"},
		{"columns: {phase: {values: {a: cold}}}", "columns: {phase: {values: {b: burst}}}", "columns: {phase: {values: {a: cold, b: burst}}}"},
	} {
		t.Run(c.later, func(t *testing.T) {
			earlier, later := mustParse(t, "earlier", c.earlier), mustParse(t, "later", c.later)
			checkSame(t, earlier.Overlay(later), mustParse(t, "want", c.want))
			if !reflect.DeepEqual(earlier, mustParse(t, "earlier", c.earlier)) || !reflect.DeepEqual(later, mustParse(t, "later", c.later)) {
				t.Error("Overlay changed one of its arguments")
			}
		})
	}
}

func TestOverlayOrigins(t *testing.T) {
	earlier := mustParse(t, "a", "arrival: {mode: open, cv: 2}\nclaims: [{id: a}, {id: b}]")
	got := earlier.Overlay(mustParse(t, "b", "claims: [{id: c}]\narrival: {pattern: constant}")).Origins
	want := map[string]Location{
		"arrival": {"b", 2}, "arrival.mode": {"a", 1}, "arrival.pattern": {"b", 2},
		"claims": {"b", 1}, "claims.0": {"b", 1}, "claims.0.id": {"b", 1},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestParseSettings(t *testing.T) {
	got, err := ParseSettings([]string{
		"arrival.rate=1", "Arrival.Rate = 80/s", "reported.e2e.p99=1s", "reported.e2e.p99.9=2s", "run.command=[a] --b=c,d",
		"columns.outcome.values.HTTP.ok=success", "columns.outcome=state", "columns.e2e.unit=ms", "columns.e2e.from=took",
		"claims=[{id: a}]", "run.name=",
	})
	if err != nil {
		t.Fatal(err)
	}
	checkSame(t, got, mustParse(t, "want", `
arrival: {rate: 80}
reported: {e2e: {p99: 1, p99.9: 2}}
run: {command: "[a] --b=c,d"}
columns: {outcome: {from: state, values: {HTTP.ok: success}}, e2e: {from: took, unit: ms}}
claims: [{id: a}]`))
	if rate, claim := got.Origins["arrival.rate"], got.Origins["claims.0"]; rate != (Location{Path: "--set"}) || claim != rate {
		t.Errorf("the origins are %v and %v", rate, claim)
	}
	for want, pairs := range map[string][]string{
		`--set: "arrival.rate" is not KEY=VALUE. Write it as arrival.rate=80/s.`:                                       {"arrival.rate"},
		`--set: unknown key "rte" under arrival. Did you mean "rate"?`:                                                 {"arrival.rte=1"},
		`--set: unknown key "rate". It belongs under arrival.`:                                                         {"rate=1"},
		`--set: arrival.rate holds keys. Give it a single value.`:                                                      {"arrival.rate.max=1"},
		`--set: arrival.cv is 2, but the pattern constant has a cv of 0. Remove cv, or declare pattern: gamma.`:        {"arrival.pattern=constant", "arrival.cv=2"},
		`--set: claims are set as a whole list. Write it as 'claims=[{id: peak, arrival: {mode: open, rate: 80/s}}]'.`: {"claims.0.id=a"},
	} {
		if _, err := ParseSettings(pairs); fmt.Sprint(err) != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}
