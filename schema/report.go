package schema

// Report is the result of an audit. Every output format is drawn from it alone.
type Report struct {
	Version     int    `json:"version"`
	ToolVersion string `json:"tool_version"`
	// Passed is true when every input could be audited and no finding fails the gate.
	Passed bool `json:"passed"`
	// Errors lists the inputs that could not be audited.
	Errors []InputError `json:"errors"`
	// Skipped counts the files in searched folders that are not evidence.
	Skipped int `json:"skipped"`
	// FailOn is the least severity that fails the gate.
	FailOn Gate `json:"fail_on"`
	// Settings are what it takes to make this audit again.
	Settings Settings `json:"settings"`
	// Shard is nil except in the report of one slice of an audit.
	Shard *Shard `json:"shard,omitempty"`
	// Waivers says what became of each waiver of the policy.
	Waivers []WaiverUse `json:"waivers,omitempty"`
	// Rules explains the rules that fired.
	Rules []Rule `json:"rules,omitempty"`
	// Runs stand in path order, then in their file's own order.
	Runs []Run `json:"runs"`
}

// Settings are the inputs of an audit, without credentials.
type Settings struct {
	Paths    []string `json:"paths"`
	Config   string   `json:"config,omitzero"`
	Set      []string `json:"set,omitempty"`
	FollowUp string   `json:"follow_up,omitzero"`
	Policy   Policy   `json:"policy,omitzero"`
	// Date is the day, in UTC, on which the waivers were held against their expiry. It is set only when there are some.
	Date string `json:"date,omitzero"`
}

// Shard says which slice of an audit a report holds. Its answers across runs are those of the slice alone.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Listing is a hash of the paths of all the audit's inputs, on which its shards must agree.
	Listing string `json:"listing"`
	// Places gives, for each run, the place of its input among all of them.
	Places []int `json:"places"`
}

// WaiverStatus says whether a waiver took effect.
type WaiverStatus string

// The statuses of a waiver.
const (
	WaiverUsed    WaiverStatus = "used"
	WaiverUnused  WaiverStatus = "unused"
	WaiverExpired WaiverStatus = "expired"
)

// WaiverUse is a waiver with its effect.
type WaiverUse struct {
	Waiver
	Status WaiverStatus `json:"status"`
	// Findings counts those that it matches. An expired waiver waives none of them.
	Findings int      `json:"findings"`
	Location Location `json:"location"`
}

// InputError says why an input could not be audited. Its message names the place, the cause and the mend.
type InputError struct {
	Path    string `json:"path"`
	Message string `json:"message"`
	// Location is the line at fault, or else the input as a whole.
	Location Location `json:"location,omitzero"`
}

// Gate is the least severity that fails an audit.
type Gate string

// The gates.
const (
	FailOnError   Gate = "error"
	FailOnWarning Gate = "warning"
	FailNever     Gate = "never"
)

// Fails reports whether a finding fails the gate.
func (g Gate) Fails(f Finding) bool {
	switch {
	case f.Waived || g == FailNever:
		return false
	case g == FailOnWarning:
		return f.Severity != Note
	}
	return f.Severity == Error
}

// Rule explains one kind of finding.
type Rule struct {
	ID string `json:"id"`
	// Level is the usual severity of its findings.
	Level Severity `json:"level"`
	// Fires says when it does.
	Fires string `json:"fires"`
	// Why says what the fault costs a reader.
	Why string `json:"why"`
	// Mend says what the owner of the evidence can do.
	Mend string `json:"mend"`
}

// Run is the audit of one benchmark run.
type Run struct {
	Name string `json:"name"`
	// Format is "canonical", or the tool that wrote the evidence.
	Format string `json:"format"`
	// Passed is false when one of the run's findings fails the gate.
	Passed bool `json:"passed"`
	// Verdict says in one sentence what the run shows.
	Verdict string `json:"verdict"`
	Files   []File `json:"files"`
	// Location is the main file. Like every location, it is relative to the audit's working folder if it lies inside.
	Location Location `json:"location,omitzero"`
	// Sweep is shared by the runs that one benchmark made at several loads.
	Sweep string `json:"sweep,omitzero"`
	// Config is all that was declared, by the tool's files and by the owner, without credentials.
	Config Config `json:"config"`
	// Columns lists the fields that were read under a name or unit other than the canonical one.
	Columns []Mapping `json:"columns,omitempty"`
	// Notes say how the evidence was read, where a reader could not guess it.
	Notes []string `json:"notes,omitempty"`

	Arrival Arrivals `json:"arrival"`
	// Cohort is the state at the window's end; Eventual is all that is known, follow-up included.
	Cohort   Counts    `json:"cohort"`
	Eventual Counts    `json:"eventual"`
	Rates    Rates     `json:"rates"`
	Latency  Latencies `json:"latency"`
	Work     Work      `json:"work"`
	Cost     Cost      `json:"cost"`
	Phases   Phases    `json:"phases"`
	// Served tells whether the service kept up: 99% of the requests succeeded, within the SLO where one is declared,
	// and no backlog grew.
	Served Optional[bool] `json:"served"`

	// Limit is nil unless the run's sweep shows one.
	Limit *Limit `json:"limit,omitempty"`
	// Series is nil without send times.
	Series *Series `json:"series,omitempty"`

	Figures  []Figure      `json:"figures"`
	Findings []Finding     `json:"findings"`
	Claims   []ClaimAnswer `json:"claims"`
	Coverage []Coverage    `json:"coverage"`
}

// Role is the part that a file plays in a run.
type Role string

// The roles.
const (
	TraceFile    Role = "trace"
	SummaryFile  Role = "summary"
	ConfigFile   Role = "config"
	FollowUpFile Role = "follow-up"
	ScheduleFile Role = "schedule"
	LogFile      Role = "log"
	SettingsFile Role = "settings" // the benchmark tool's own config
)

// File is a piece of evidence.
type File struct {
	Path   string `json:"path"`
	Role   Role   `json:"role"`
	SHA256 string `json:"sha256"`
}

// Mapping says which field was read as a canonical column.
type Mapping struct {
	Column string `json:"column"`
	From   string `json:"from"`
	Unit   string `json:"unit,omitzero"`
}

// Severity ranks a finding.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is a fault in the evidence.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Ask is what to ask the owner of the evidence for.
	Ask    string `json:"ask"`
	Waived bool   `json:"waived"`
	// Waiver is the reason that the policy gives for waiving it.
	Waiver string `json:"waiver,omitzero"`
	// Location is the line that makes the claim, or else the run's main file.
	Location Location `json:"location"`
	// Examples names a few of the requests concerned.
	Examples []string `json:"examples,omitempty"`
}

// FigureStatus says whether the evidence gives a reported figure.
type FigureStatus string

// The statuses of a figure.
const (
	Reproduced   FigureStatus = "reproduced"   // an honest basis gives it
	Misleading   FigureStatus = "misleading"   // only a misleading basis gives it
	Mismatch     FigureStatus = "mismatch"     // no basis gives it
	Unverifiable FigureStatus = "unverifiable" // the evidence lacks what it takes
)

// Figure sets a reported figure beside the one recomputed from the evidence.
type Figure struct {
	// Name is the figure's key under reported, such as "e2e.p99" or "counts.success".
	Name     string  `json:"name"`
	Reported float64 `json:"reported"`
	// Recomputed is the value on the basis that reproduces the figure, and the honest value when no honest basis does.
	Recomputed Optional[float64] `json:"recomputed"`
	// Basis says how the reported figure comes about, or why that can't be told.
	Basis  string       `json:"basis"`
	Status FigureStatus `json:"status"`
	// Location is where the figure is reported.
	Location Location `json:"location"`
}

// ClaimStatus is the evidence's answer to a claim.
type ClaimStatus string

// The answers to a claim.
const (
	Supported     ClaimStatus = "supported"
	Contradicted  ClaimStatus = "contradicted"
	ClaimUntested ClaimStatus = "untested"
)

// Answer is what evidence says of a claim.
type Answer struct {
	Status ClaimStatus `json:"status"`
	Reason string      `json:"reason"`
	// Ask describes the run that would settle an untested claim.
	Ask string `json:"ask"`
}

// ClaimAnswer is a claim with its answer.
type ClaimAnswer struct {
	ID string `json:"id"`
	Answer
	// Alone is this run's own answer, where another run of its sweep decided the claim.
	Alone *Answer `json:"alone,omitempty"`
	Claim Claim   `json:"claim"`
	// Required is true for a claim of the reviewer's policy.
	Required bool     `json:"required"`
	Location Location `json:"location"`
	// Demand describes the claim's own arrival trace, where it has one.
	Demand *Demand `json:"demand,omitempty"`
	// Tested describes the run's sends in the same terms.
	Tested *Demand `json:"tested,omitempty"`
}

// Demand describes a list of arrival times.
type Demand struct {
	Requests int     `json:"requests"`
	Duration Seconds `json:"duration"`
	MeanRate Rate    `json:"mean_rate"`
	// PeakSecond and PeakMinute are the rates of the busiest second and minute.
	PeakSecond Rate              `json:"peak_second"`
	PeakMinute Optional[Rate]    `json:"peak_minute"`
	CV         Optional[float64] `json:"cv"`
}

// CoverageStatus says whether a question was examined. Tested does not mean passed.
type CoverageStatus string

// The statuses of a coverage question.
const (
	Tested   CoverageStatus = "tested"
	Untested CoverageStatus = "untested"
)

// Coverage answers one of the questions put to every run.
type Coverage struct {
	ID     string         `json:"id"`
	Status CoverageStatus `json:"status"`
	Reason string         `json:"reason"`
	Ask    string         `json:"ask"`
	// Particular is true when the run set out to test this and fell short.
	Particular bool `json:"particular"`
}
