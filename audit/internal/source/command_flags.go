package source

import (
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
)

// afterAny is like after, for a program that goes by several names.
func (c commandLine) afterAny(programs ...string) (commandLine, bool) {
	for _, program := range programs {
		if args, ok := c.after(program); ok {
			return args, true
		}
	}
	return nil, false
}

// spelledOut completes the flags that were cut short, as Python's argparse allows, to one of the names.
func (c commandLine) spelledOut(names ...string) commandLine {
	full := slices.Clone(c)
	for i, word := range c {
		flag, _, _ := strings.Cut(word, "=")
		fits := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, flagName(flag)) })
		if strings.HasPrefix(flag, "--") && len(fits) == 1 {
			full[i] = "--" + fits[0] + word[len(flag):]
		}
	}
	return full
}

// unseenFlags stands for flags that the line doesn't show.
const unseenFlags = "$@"

// configuredBy marks a line that names a settings file under one of these flags, since that may replace any default.
func (c commandLine) configuredBy(names ...string) commandLine {
	if c.has(names...) {
		return append(slices.Clip(c), "--", unseenFlags)
	}
	return c
}

var (
	// variable is a shell's or a template's.
	variable = lazy.Regexp(`\$[\w{(@*]|\{\{|^%\w+%$`)
	// flagList is a variable that by its name holds flags, or the mark of flags that were left out.
	flagList = lazy.Regexp(`(?i)^(\$\{?([@*]|\w*\[@\]|\w*(args|flags|opts|options|extra))\}?|[\[<(]?(\.{3,}|…)[\]>)]?|[\[<]\w*(args|flags|options)\.*[\]>])$`)
)

// hidesFlags reports whether a variable may add flags, so that an absent one need not have its default.
func (c commandLine) hidesFlags() bool { return slices.ContainsFunc(c, flagList().MatchString) }

// fixedText is like text, and empty for a value that holds a variable.
func (c commandLine) fixedText(fallback string, names ...string) string {
	if text := c.text(fallback, names...); !variable().MatchString(text) {
		return text
	}
	return ""
}

// pairs reads a flag that takes several KEY:NUMBER values, in one word or in many.
func (c commandLine) pairs(names ...string) map[string]looseNumber {
	all := map[string]looseNumber{}
	inside := false
	for _, word := range c {
		if isFlag(word) {
			var flag string
			flag, word, _ = strings.Cut(word, "=")
			inside = slices.Contains(names, flagName(flag))
		}
		for _, pair := range strings.Fields(word) {
			if key, value, ok := strings.Cut(pair, ":"); ok && inside {
				all[key] = looseNumber{numberIn(value)}
			}
		}
	}
	return all
}
