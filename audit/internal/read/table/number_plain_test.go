package table

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

func TestPlainNumbers(t *testing.T) {
	for _, c := range []struct {
		text  string
		shift int
		want  uint64
		ok    bool
	}{
		{"0", 0, 0, true}, {"12345678", 0, 12345678, true}, {"1.5", 3, 1500, true},
		{"1700000000.123456789", 9, 1700000000123456789, true},
		{"1.2345", 3, 0, false}, {"12345678901", 9, 0, false}, {"1", -1, 0, false},
		{"", 0, 0, false}, {".5", 3, 0, false}, {"1.", 3, 0, false}, {"1e3", 0, 0, false}, {"-1", 0, 0, false}, {"1é", 0, 0, false},
	} {
		if got, ok := ParsePlain([]byte(c.text)).Scaled(c.shift); got != c.want || ok != c.ok {
			t.Errorf("%q, shifted by %d: got %d, %t, want %d, %t", c.text, c.shift, got, ok, c.want, c.ok)
		}
	}
}

// A cell is a stretch of its file's buffer, and the digits that follow it there are none of its own.
func TestAPlainNumberAgreesWithTheGeneralParser(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[0-9]{1,10}(\.[0-9]{1,9})?`).Draw(t, "cell")
		text := []byte(cell + rapid.StringMatching(`[0-9.,é]{0,12}`).Draw(t, "rest"))[:len(cell)]
		got, ok := ParsePlain(text).Scaled(9)
		if want := NumberIn(cell).Nanos(trace.Second); !ok || want.Known() && got != uint64(want) || !want.Known() && got < math.MaxInt64/2 {
			t.Fatalf("got %d, %t, want %d", got, ok, want)
		}
	})
}
