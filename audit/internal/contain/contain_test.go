package contain

import (
	"errors"
	"strings"
	"testing"
)

func TestAPanicNamesItsInputAndItsLine(t *testing.T) {
	var none []error
	for want, work := range map[string]func() error{
		"with length 0 at contain_test.go:12": func() error { return none[0] },
		"a panic at contain_test.go:13":       func() error { panic("secret") },
		"a panic at contain_test.go:15": func() error {
			cause := Relay(func() { panic("secret") })
			panic(cause)
		},
	} {
		err := Panic("t.jsonl", work)
		if !errors.Is(err, ErrBug) || !strings.HasPrefix(err.Error(), "t.jsonl: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
