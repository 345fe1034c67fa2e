package trace

import "github.com/traceaudit/traceaudit/schema"

// Evidence is all that was read about one run. It holds no tool's field names.
type Evidence struct {
	Name   string
	Format string
	// Line is where the run starts in its first file, or 0 for the file as a whole.
	Line int
	// Sweep is the same, and not empty, for the runs that one benchmark made at several loads.
	Sweep   string
	Labels  map[string]string
	Files   []schema.File
	Columns []schema.Mapping
	// Date is as in [schema.Run].
	Date schema.Optional[string]
	// Notes are whole sentences for the report, on how the files were read.
	Notes []string
	// Retold and Incidental are as in [schema.Run].
	Retold, Incidental bool
	// ProposedNames is a pattern that would read a load from the run's path, and ProposedMode that load's mode.
	ProposedNames string
	ProposedMode  schema.Mode

	// Config is the merged declaration, reported figures included.
	Config schema.Config
	// Leftovers holds, by the words of their labels, the numbers that may be figures and were not read as any.
	Leftovers map[string]float64
	// Sides tells which of its figures and durations are the tool's own.
	Sides Sides
	// Conflicts lists the keys on which the owner's config and the tool's own files disagree.
	Conflicts []Conflict
	// MappingConflicts lists where the config's columns go against the file's own words.
	MappingConflicts []MappingConflict

	// Trace is nil when there are only summary figures, and once measuring has taken it over.
	Trace    *Trace
	FollowUp *Trace
	// Schedule holds the sorted times of the run's arrival.schedule, from 0.
	Schedule Times
	// Demands holds each claim's arrival.schedule, by the path that the claim gives.
	Demands map[string]Traffic

	Habits Habits
	Tally  Tally
}

// Traffic is a list of arrivals.
type Traffic struct {
	// Times are sorted, from 0.
	Times Times
	// InputTokens and OutputTokens are the mean lengths, where the list has them.
	InputTokens, OutputTokens schema.Optional[float64]
}

// Conflict is a load setting that two files declare differently.
type Conflict struct {
	// Key is the config key, such as "arrival.rate"; Declared and Recorded are its two values as a person writes them.
	Key, Declared, Recorded string
	// RecordedIn is the tool's own file.
	RecordedIn string
}

// MappingConflict is an entry of the config's columns that the file itself contradicts.
type MappingConflict struct {
	// Column is the canonical column, and Field the file's own name for what was mapped to it.
	Column, Field string
	// Mapped is what the config says, and Stated what the file says, each as a clause of a sentence.
	Mapped, Stated string
}

// Percentile is a way to pick a percentile from sorted values.
type Percentile uint8

// The conventions, for n values and a share p.
const (
	NearestRank    Percentile = iota // sorted[ceil(p n) - 1]
	Linear                           // interpolated at (n - 1) p
	FloorRank                        // sorted[floor(n p)]
	RoundedIndex                     // sorted[round((n - 1) p)]
	LowerNeighbour                   // sorted[floor((n - 1) p)]
)

// Habits say what a tool's files can't show, and how the tool comes by its figures.
// The zero value describes a canonical trace.
type Habits struct {
	// DropsFailures and DropsUnfinished mean that such requests leave no row and no count, unless Tally has one.
	DropsFailures, DropsUnfinished bool
	// DropsSomeFailures means that failures of some kinds, such as transport errors, leave no row while others do.
	DropsSomeFailures bool
	// ThinsTail means that only requests that ended within a period have a row, so the last sends of it are missing.
	ThinsTail bool
	// SendsAll means that the tool sends all of arrival.requests and waits for every answer.
	SendsAll bool
	// RowsSampled means that the tool was set to keep only some rows: counts come from its summary.
	RowsSampled bool
	// LumpsFailures means that its reported count of failures includes rejections, timeouts and cancellations.
	LumpsFailures bool
	// AsksForTokens means that every request asked for output, so that a success with none is false.
	AsksForTokens bool
	// ForcesLength means that the server was told to write every answer to the length asked for.
	ForcesLength bool
	// OutputIsRequested means that its token counts may be the length asked for, not what came back.
	OutputIsRequested bool
	// CountsSessions means that its concurrency counts sessions, each of which may have several requests in flight.
	CountsSessions bool
	// RescalesSchedule means that it stretches its random gaps to end at requests / rate.
	RescalesSchedule bool
	// RateVaries means that an open load was declared with no single rate, as in a ramp.
	RateVaries bool
	// PopulationVaries means that a closed load spent much of its time below its peak number of users.
	PopulationVaries bool
	// HidesReplay means that the tool would have written the same settings had it replayed given times.
	HidesReplay bool
	// DueAtLatest means that its requests may have been due before their intended times, which can then show that
	// sends were late, and never that they were on time.
	DueAtLatest bool
	// RowsInOrder means that its rows stand in the order of sending, even where they have no send times.
	RowsInOrder bool
	// SharesPrefix means that it was set to begin its prompts with the same text.
	SharesPrefix bool
	// InitialBurst is how many requests it sends together at the start of a constant load.
	InitialBurst int

	// Percentile is its own convention.
	Percentile Percentile
	// Covers is the population of its latency figures, whether or not it labels them. Empty when unknown.
	Covers schema.Population
	// TimesFromSchedule means that its latency figures run from the intended time.
	TimesFromSchedule bool
	// Slack is the error that its own rounding or sketch, or our rebuilding of a timing, can put in a figure.
	Slack Slack
	// Unverifiable gives, for a figure such as "tpot.p99" or a whole timing such as "tpot", why the rows can't
	// be expected to give it. A figure that they do give is still reproduced.
	Unverifiable map[string]string

	// Recording tells how to have the tool record what a file lacks, as a flag or a short phrase.
	Recording Recording
}

// Slack is how far an honest latency figure may be from the exact one.
type Slack struct {
	// Fixed applies to the value of each timing, by its name: "e2e", "ttft", "tpot" or "itl".
	Fixed map[string]Nanos
	// Rank is how far a sketch may be off in rank, as a share of the requests.
	Rank float64
}

// Recording names a tool's own settings, such as "--save-detailed". Empty when there is none.
type Recording struct {
	Rows, SendTimes, Failures string
}

// Tally holds what a tool's summary or log measured besides its reported figures.
type Tally struct {
	// Duration is what the tool divides by for its throughput.
	Duration schema.Optional[schema.Seconds]
	// DurationStep is what one unit of its last digit is worth, where it was printed.
	DurationStep schema.Seconds
	// DurationImplied means that Duration was worked out from the reported throughput, and so can't vouch for it.
	DurationImplied bool
	// DispatchRate is the rate of real sends, and Lag how far they ran behind schedule.
	DispatchRate schema.Optional[schema.Rate]
	Lag          schema.Distribution
	// Failed, Unfinished and Undispatched count requests that have no row.
	Failed, Unfinished, Undispatched schema.Optional[int]
	// OutputTokens is the total behind its token throughput, and ReturnedTokens the total that it counted in the
	// answers themselves, where the two can differ.
	OutputTokens, ReturnedTokens schema.Optional[int]
	// InputTokens is the total of the successful requests' prompts.
	InputTokens schema.Optional[int]
	// CachedShare is the share of the input that it says a cache answered.
	CachedShare schema.Optional[float64]
	// PeakTokenRate is the most output tokens that it counted in one second.
	PeakTokenRate schema.Optional[schema.Stated]
	PerGPU        PerGPU
	// ScriptFaults are what the load script itself found wrong, beside the outcomes of the requests.
	ScriptFaults []ScriptFault
	// Miscounts are the counts on which the tool's own records disagree.
	Miscounts []Miscount
	// Refuted gives, for a reported figure such as "throughput" or "e2e.p99", what in the tool's own records rules
	// it out, as a clause.
	Refuted map[string]string
}

// PerGPU holds a summary's token rates for each accelerator.
type PerGPU struct {
	Input, Output, Total schema.Optional[schema.Stated]
	// OnePool means that all three are known to be divided by the same accelerators.
	OnePool bool
}

// Miscount is one number that two of a tool's records give differently.
type Miscount struct {
	// Of is what was counted, in the plural. In and OtherIn name the two records, as in "the pooled summary".
	Of, In, OtherIn string
	Count, Other    int
}

// ScriptFault counts failed checks or exceptions of a load script. They are no failed requests, since a bug in the
// script causes them too, but each may stand for one.
type ScriptFault struct {
	// Kind is the tool's own word for them, in the singular: "failed check" or "exception".
	Kind  string
	Count int
	// Path is the file that counts them.
	Path string
}
