package account

import (
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Work tells what the successful requests did.
type Work struct {
	schema.Work
	// False are the false successes; Errored of them came with an error, and the rest with no output.
	False   cohort.Incidents
	Errored int
	// Asked and Returned are the mean output lengths of the successes whose requested length is known.
	Asked, Returned schema.Optional[float64]
	// Stubs are those of them that have next to none of it, where they stand apart from the other answers.
	Stubs cohort.Incidents
	// WithInput and WithOutput count the successes whose rows give that length.
	WithInput, WithOutput int
	Recount               Recount
	// QualityChecked counts the rows that carry quality_ok.
	QualityChecked int

	AtCutoff, Eventual yield
}

// Recount holds the tokens that a tool found in the answers' text against those that it counted for its figures.
type Recount struct {
	// Share is the first as a share of the second, and Disputed is true where that is far too little.
	Share    float64
	Disputed bool
	// Textless is true where there is next to no text, as when the answers are reasoning or tool calls.
	Textless bool
}

// yield is what a set of successes produced.
type yield struct {
	Good, Tokens schema.Optional[int]
}

// Total adds up counts, of which some may be unrecorded.
type Total struct {
	Sum, Rows int
}

// Add passes over an unrecorded count.
func (t *Total) Add(n trace.Count) {
	if n.Known() {
		t.Sum += int(n)
		t.Rows++
	}
}

func (t *Total) mean() schema.Optional[float64] {
	if t.Rows == 0 {
		return schema.Optional[float64]{}
	}
	return schema.Known(float64(t.Sum) / float64(t.Rows))
}

// countWork adds up what the successes did.
func countWork(a *Account) {
	if !a.Eventual.Success.IsKnown() {
		return
	}
	c, w := a.Cohort, &a.Work
	var input, output, cached, cachedOf, asked, returned, early Total
	var stubs stubCount
	failedQuality := 0
	declared := trace.NoCount
	if n, ok := a.Config.Workload.OutputTokens.Get(); ok {
		declared = trace.Count(min(n, 1<<30))
	}
	for i := range c.Rows {
		if c.QualityOK.At(i) != trace.NoFlag {
			w.QualityChecked++
		}
		if c.Outcome[i] != trace.Success {
			continue
		}
		tokens, wanted := c.OutputTokens.At(i), c.RequestedOutputTokens.At(i)
		input.Add(c.InputTokens.At(i))
		output.Add(tokens)
		if !c.Outlived || c.AtCutoff(i) == trace.Success {
			early.Add(tokens)
		}
		if c.CachedTokens.At(i).Known() && c.InputTokens.At(i).Known() {
			cached.Add(c.CachedTokens[i])
			cachedOf.Add(c.InputTokens[i])
		}
		if !wanted.Known() {
			wanted = declared
		}
		if wanted > 0 && tokens.Known() && c.Marks[i]&cohort.FalseSuccess == 0 {
			asked.Add(wanted)
			returned.Add(tokens)
			stubs.add(c, i, wanted)
		}
		if c.QualityOK.At(i) == trace.False {
			failedQuality++
		}
	}
	w.MeanInputTokens, w.MeanOutputTokens = input.mean(), output.mean()
	w.WithInput, w.WithOutput = input.Rows, output.Rows
	w.Asked, w.Returned = asked.mean(), returned.mean()
	w.Stubs = stubs.standingApart(asked.Rows, a.Limits)
	if cachedOf.Sum > 0 {
		w.CachedShare = schema.Known(float64(cached.Sum) / float64(cachedOf.Sum))
	}
	if w.QualityChecked > 0 {
		w.QualityFailed = schema.Known(failedQuality)
	}
	if c.OutputTokens != nil && float64(output.Rows) >= 0.99*float64(a.Eventual.Success.Or(0)) {
		w.AtCutoff.Tokens, w.Eventual.Tokens = schema.Known(early.Sum), schema.Known(output.Sum)
	}
	recountOutput(a, w)
}

// markFalseSuccesses marks the successes that came with an error, or with no output where some was due.
func markFalseSuccesses(a *Account) {
	c, w := a.Cohort, &a.Work
	if !c.Judged || (c.OutputTokens == nil && c.Errored == nil && c.FinishReason == nil) {
		return
	}
	outputDue := a.Habits.AsksForTokens || a.Config.Workload.OutputTokens.Or(0) > 0 ||
		slices.ContainsFunc(c.OutputTokens, func(tokens trace.Count) bool { return tokens > 0 })
	for i := range c.Rows {
		if c.Outcome[i] != trace.Success {
			continue
		}
		errored := c.Errored.At(i) == trace.True || (c.FinishReason != nil && c.FinishReason[i] == trace.Aborted)
		wanted := c.RequestedOutputTokens.At(i)
		if errored || (c.OutputTokens.At(i) == 0 && wanted != 0 && (outputDue || wanted > 0)) {
			c.Marks[i] |= cohort.FalseSuccess
			w.False.Add(c.RequestID.At(i))
			if errored {
				w.Errored++
			}
		}
	}
	w.FalseSuccesses = schema.Known(w.False.Count)
}

func summaryWork(a *Account) (w Work) {
	tokens, successes := a.Tally.OutputTokens, a.Eventual.Success.Or(0)
	w.AtCutoff.Tokens, w.Eventual.Tokens = tokens, tokens
	w.CachedShare = a.Tally.CachedShare
	if prompts, ok := a.Tally.InputTokens.Get(); ok && successes > 0 {
		w.MeanInputTokens = schema.Known(float64(prompts) / float64(successes))
	}
	if !tokens.IsKnown() || successes <= 0 {
		return w
	}
	w.MeanOutputTokens = schema.Known(float64(tokens.Or(0)) / float64(successes))
	if asked := a.Config.Workload.OutputTokens.Or(0); tokens.Is(0) && (a.Habits.AsksForTokens || asked > 0) {
		w.False.Count, w.FalseSuccesses = successes, schema.Known(successes)
	} else if asked > 0 {
		w.Asked, w.Returned = schema.Known(float64(asked)), w.MeanOutputTokens
	}
	recountOutput(a, &w)
	return w
}

// recountOutput prefers the tool's count of what came back, where its other counts may be what was asked for.
func recountOutput(a *Account, w *Work) {
	returned, recounted := a.Tally.ReturnedTokens.Get()
	if successes := float64(a.Eventual.Success.Or(0)); recounted && successes > 0 && a.Habits.OutputIsRequested {
		w.Asked, w.Returned = w.Asked.Else(w.MeanOutputTokens), schema.Known(float64(returned)/successes)
		if counted := w.Eventual.Tokens.Or(0); counted > 0 {
			share := float64(returned) / float64(counted)
			w.Recount = Recount{Share: share, Disputed: share < 1-a.Limits.Output, Textless: share < a.Limits.LeastText}
		}
	}
}
