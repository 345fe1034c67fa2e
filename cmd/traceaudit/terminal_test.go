package main

import "testing"

func TestPrintable(t *testing.T) {
	got := printable("a\x1b[2Jb\r\u009b\u202ec\tµs\n  unit: ms")
	if want := "a[2Jbc µs\n  unit: ms"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
