// Package redact keeps credentials and payloads out of reports and messages.
package redact

import (
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
	"github.com/traceaudit/traceaudit/audit/internal/store"
	"github.com/traceaudit/traceaudit/schema"
)

// Mark stands where something was removed.
const Mark = "[redacted]"

const (
	// quoted is a shell string, which a cut-off command may leave open.
	quoted    = `"(?:[^"\\]|\\.)*"?|'[^']*'?`
	shellWord = `(?:` + quoted + `|\\.|[^\s"'\\])+`
	// argument is a word that doesn't start another flag or command.
	argument   = `(?:` + quoted + `|[^\s"'\\|&;>-])(?:` + shellWord + `)?`
	gap        = `(?:\s|\\\r?\n)+`
	secretName = `(?:key|token|secret|password|passwd|pwd|auth|authorization|credentials?|cookie|signature|bearer)`
)

var (
	// A password may hold a slash, which a port may be followed by.
	urlUser  = lazy.Regexp(`(://)(?:[^\s/'"]*|[^\s/'":]+:\d*[^\s\d/'"][^\s'"]*)@`)
	bareUser = lazy.Regexp(`(^|[\s='"])[\w.%-]+:[^\s/'"@]+@([\w.-]+\.[A-Za-z]|localhost|\d+\.\d)`)
	urlQuery = lazy.Regexp(`(://[^\s'"?#]*)[?#][^\s'"]*|(/[\w.-]*)\?[\w.%-]+=[^\s'"]*`)

	// secretFlag takes every word up to the next flag: tools print their command lines without the quotes.
	secretFlag = lazy.Regexp(`(?s)((?:^|\s)(?:-[Hdbua]|(?i:--?[\w-]*(?:` + secretName +
		`|headers?|prompt|message|body|payload|data|data-(?:raw|binary|urlencode)|json|user))))` +
		`((?:=` + shellWord + `|` + gap + argument + `)(?:` + gap + argument + `)*)`)
	gluedFlag = lazy.Regexp(`(?s)((?:^|\s)-[Hd])(?:` + quoted + `)`)
	// harmless are the values that such flags have in other tools: a count, a duration, an address, token lengths.
	harmless = lazy.Regexp(`^[\s=]+['"]?(?:\d{1,5}(?:\.\d+)?(?:ms|s|m|h)?|https?://[^\s'"]*|[\w.-]+:\d{2,5}|` +
		`(?:\w*(?:tokens|samples)\w*=\d+,?)+)['"]?(?:\s+[\w./:-]+\.\w+|\s+https?://[^\s'"]*)?$`)

	assignment = lazy.Regexp(`(?is)(` + secretName + `\\?["']?\s*[=:]\s*)(?:(?:bearer|basic)\s+)?(?:` + quoted + `|[^\s,}"']+|\\"[^"]*")`)
	bearer     = lazy.Regexp(`(?i)\b(bearer\s+)[^\s'"]+`)
	knownKey   = lazy.Regexp(`\b(?:sk-[\w-]{4,}|(?:hf|gsk|ghp|github_pat)_[A-Za-z0-9_]{20,}|nvapi-[\w-]+|AIza[\w-]{20,}|` +
		`A[KS]IA[A-Z0-9]{16}|eyJ[\w-]+\.[\w-]+\.[\w-]*)`)
)

// Text removes credentials and payloads from a command line or any other declared text.
func Text(text string) string {
	text = urlUser().ReplaceAllString(text, "$1")
	text = bareUser().ReplaceAllString(text, "$1$2")
	text = urlQuery().ReplaceAllString(text, "$1$2")
	text = secretFlag().ReplaceAllStringFunc(text, func(match string) string {
		parts := secretFlag().FindStringSubmatch(match)
		if harmless().MatchString(parts[2]) && !namesSecret().MatchString(parts[1]) {
			return match
		}
		return parts[1] + " " + Mark
	})
	text = gluedFlag().ReplaceAllString(text, "$1 "+Mark)
	text = assignment().ReplaceAllString(text, "${1}"+Mark)
	text = bearer().ReplaceAllString(text, "${1}"+Mark)
	return knownKey().ReplaceAllString(text, Mark)
}

var quotation = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"`)

// Message is Text for a sentence of our own, of which only the quotations and the paths are somebody else's.
func Message(message string) string {
	message = quotation().ReplaceAllStringFunc(message, func(quote string) string { return `"` + Text(quote[1:len(quote)-1]) + `"` })
	message = urlUser().ReplaceAllString(message, "$1")
	return knownKey().ReplaceAllString(urlQuery().ReplaceAllString(message, "$1$2"), Mark)
}

var namesSecret = lazy.Regexp(`(?i)` + secretName + `$`)

// Config passes every free text of a config through Text.
func Config(c *schema.Config) {
	texts := []*string{
		&c.Trace, &c.FollowUp, &c.Summary, &c.Arrival.Schedule,
		&c.Run.Name, &c.Run.Tool, &c.Run.ToolVersion, &c.Run.Command, &c.Run.Region, &c.Run.ClientLocation, &c.Run.Endpoint,
		&c.System.Name, &c.System.Model, &c.System.Revision, &c.System.Precision, &c.System.Hardware,
		&c.Workload.Dataset, &c.Workload.QualityCheck, &c.Cost.Currency,
	}
	c.Claims = slices.Clone(c.Claims)
	for i := range c.Claims {
		texts = append(texts, &c.Claims[i].ID)
	}
	for _, text := range texts {
		if *text != "" {
			*text = Text(*text)
		}
	}
}

// URL returns a path of the command line without the credentials and the query that a URL may hold.
func URL(name string) string {
	scheme, rest, isURL := strings.Cut(name, "://")
	if !isURL {
		return name
	}
	if address, key, err := store.ParseAddress(name); err == nil && strings.HasPrefix(name, store.BucketScheme) {
		return address.PathOf(key)
	}
	// A secret key may hold a slash, so the host can't be told from it by position.
	if beforeQuery, _, _ := strings.Cut(rest, "?"); strings.Contains(beforeQuery, "@") {
		rest = rest[strings.LastIndex(beforeQuery, "@")+1:]
	}
	return Text(scheme + "://" + rest)
}
