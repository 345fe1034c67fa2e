package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/traceaudit/traceaudit/report"
)

func TestInert(t *testing.T) {
	for _, c := range []struct {
		format     report.Format
		text, want string
	}{
		{report.Text, "::error::a\n  ::b\r\u00a0:::c", ": :error::a\n  : :b\r\u00a0: ::c"},
		{report.Text, "a ###[group] ##[b]", "a ### [group] ## [b]"},
		{report.Text, "#\u200b#[a]\n:\u200b:b", "#\u200b# [a]\n:\u200b :b"},
		{report.Text, "a::b #[c] ## [d]\n: :e\n:\n:", "a::b #[c] ## [d]\n: :e\n:\n:"},
		{report.JSON, `["##[a]"]`, `["##\u005ba]"]`},
		{report.HTML, "##[a]\n::b", "##&#91;a]\n:&#58;b"},
		{report.GitHub, "::error::a", "::error::a"},
	} {
		for _, size := range []int{1, 2, len(c.text)} {
			var got strings.Builder
			w := inert(&got, c.format)
			for piece := range slices.Chunk([]byte(c.text), size) {
				if n, err := w.Write(piece); n != len(piece) || err != nil {
					t.Fatal(n, err)
				}
			}
			if got.String() != c.want {
				t.Errorf("%s, %d bytes at a time: got %q, want %q", c.format, size, got.String(), c.want)
			}
		}
	}
}
