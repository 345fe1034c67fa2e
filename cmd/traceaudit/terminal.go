package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/mattn/go-isatty"

	"github.com/traceaudit/traceaudit/audit"
)

func complain(message string) {
	fmt.Fprintln(os.Stderr, "traceaudit:", printable(audit.Redact(message)))
}

// printable drops control characters: a message may quote evidence, which must not be able to drive the terminal.
func printable(message string) string {
	return inertText(strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
		case r == '\t':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, message))
}

func useColor(when string) (bool, error) {
	when, err := choose("--color value", when, "auto", "always", "never")
	if when != "auto" {
		return when == "always", err
	}
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isatty.IsTerminal(os.Stdout.Fd()), nil
}

// watchedWriter remembers a failed write, which the libraries that print help and tables would pass over.
type watchedWriter struct {
	to  io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	if w.err == nil {
		w.err = err
	}
	return n, err
}
