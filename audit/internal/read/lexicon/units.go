package lexicon

import (
	"regexp"
	"strings"
	"time"

	"github.com/traceaudit/traceaudit/internal/units"
)

// Dimension is what a unit measures.
type Dimension uint8

// The dimensions.
const (
	NoUnit      Dimension = iota
	Time                  // seconds
	PerRequest            // requests per second
	PerToken              // tokens per second
	PerAnything           // per second, of whatever the label counts
	Share                 // a part of 1
)

// Unit turns a number into seconds, a rate per second or a share of 1, by dividing it.
type Unit struct {
	Dimension Dimension
	Divisor   float64
}

// TimeUnit is the unit of one such duration.
func TimeUnit(of time.Duration) Unit { return Unit{Time, float64(time.Second) / float64(of)} }

// IsRate reports whether the unit counts something in a time.
func (u Unit) IsRate() bool {
	return u.Dimension == PerRequest || u.Dimension == PerToken || u.Dimension == PerAnything
}

// Fits reports whether two stated units can measure the same thing.
func (u Unit) Fits(other Unit) bool {
	return u.Dimension == other.Dimension || u.IsRate() && other.IsRate() && (u.Dimension == PerAnything || other.Dimension == PerAnything)
}

const (
	requests = `(r|reqs?|requests?|query|queries)`
	tokens   = `(t|toks?|tokens?)`
)

// A rate may lose its slash, as in req_s or tok_min. In output_tokens_min, the last word is a statistic.
var (
	perSecond  = `per ` + units.Pattern(time.Second)
	perMinute  = `per ` + units.Pattern(time.Minute)
	eachSecond = ` (` + perSecond + `|s|sec|second)`
	eachMinute = ` (` + perMinute + `|minute)`
)

type spelling struct {
	pattern func() *regexp.Regexp
	unit    Unit
}

func timeSpelling(of time.Duration) spelling {
	return spelling{spelt(units.Pattern(of)), TimeUnit(of)}
}

// spellings are tried in order, on Words.
var spellings = []spelling{
	{spelt(requests + eachSecond + `|rps|qps`), Unit{PerRequest, 1}},
	{spelt(requests + eachMinute + `|reqs? min|rpm|qpm`), Unit{PerRequest, 60}},
	{spelt(tokens + eachSecond + `|tokps`), Unit{PerToken, 1}},
	{spelt(tokens + eachMinute + `|tok min|tpm`), Unit{PerToken, 60}},
	{spelt(perSecond), Unit{PerAnything, 1}},
	{spelt(perMinute), Unit{PerAnything, 60}},
	timeSpelling(time.Millisecond), timeSpelling(time.Microsecond), timeSpelling(time.Nanosecond), timeSpelling(time.Second),
	{spelt(`pct|percent|percentage`), Unit{Share, 100}},
	{spelt(`share|fraction|ratio`), Unit{Share, 1}},
}

func spelt(pattern string) func() *regexp.Regexp {
	return OnFirstUse(`(^| )(in )?(` + pattern + `)( |$)`)
}

// tokenThenSeconds finds "time to first token (s)", whose last two words are no rate.
var tokenThenSeconds = regexp.MustCompile(`(first|inter|per|per output) token (s|sec|second)\b`)

// CutUnit takes the unit out of some Words.
func CutUnit(words string) (rest string, u Unit) {
	words = tokenThenSeconds.ReplaceAllString(words, "$1 token in s")
	for _, s := range spellings {
		if s.pattern().MatchString(words) {
			return strings.TrimSpace(s.pattern().ReplaceAllString(words, " ")), s.unit
		}
	}
	return words, Unit{}
}
