// Package schema defines the files that traceaudit reads and writes as Go types: the Config that the owner of
// the evidence declares, the reviewer's Policy, and the Report. It loads them, and holds their JSON Schemas.
package schema

// Version is the format version of configs, policies and reports.
const Version = 1

// Config is what the owner of the evidence declares about a run. Every key is optional.
type Config struct {
	Version int `json:"version,omitzero"`
	// Trace, FollowUp and Summary are paths, relative to the config's file.
	Trace    string `json:"trace,omitzero"`
	FollowUp string `json:"follow_up,omitzero"`
	Summary  string `json:"summary,omitzero"`
	// Names is a pattern that reads declarations and labels from each run's path. See [ParseNames].
	Names string `json:"names,omitzero"`

	Arrival  Arrival           `json:"arrival,omitzero"`
	Window   Window            `json:"window,omitzero"`
	SLO      SLO               `json:"slo,omitzero"`
	Run      Setup             `json:"run,omitzero"`
	System   System            `json:"system,omitzero"`
	Workload Workload          `json:"workload,omitzero"`
	Cost     Prices            `json:"cost,omitzero"`
	Reported Reported          `json:"reported,omitzero"`
	Claims   []Claim           `json:"claims,omitempty"`
	Columns  map[string]Column `json:"columns,omitempty"`

	// Origins tells where each key was declared, by its dotted path, such as "arrival.rate" or "claims.0".
	Origins map[string]Location `json:"-"`
}

// Location is a place in a file. Line is 0 when it is the file as a whole.
type Location struct {
	Path string `json:"path"`
	Line int    `json:"line,omitzero"`
}

// Mode says what decides when a request is sent.
type Mode string

// The arrival modes.
const (
	Open     Mode = "open"     // a rate, whatever the service does
	Closed   Mode = "closed"   // a fixed population, each waiting for its answer
	Schedule Mode = "schedule" // given times
	Batch    Mode = "batch"    // all at once
)

// Pattern is the spacing of an open load.
type Pattern string

// The patterns.
const (
	Constant Pattern = "constant"
	Poisson  Pattern = "poisson"
	Gamma    Pattern = "gamma"
)

// Arrival describes a load.
type Arrival struct {
	Mode    Mode           `json:"mode,omitzero"`
	Rate    Optional[Rate] `json:"rate,omitzero"`
	Pattern Pattern        `json:"pattern,omitzero"`
	// CV is the coefficient of variation of the gaps between requests.
	CV Optional[float64] `json:"cv,omitzero"`
	// Concurrency is the population of a closed load, and a cap on requests in flight otherwise.
	Concurrency Optional[int]     `json:"concurrency,omitzero"`
	ThinkTime   Optional[Seconds] `json:"think_time,omitzero"`
	// Requests is the exact number intended.
	Requests Optional[int] `json:"requests,omitzero"`
	// Schedule is the path of a file of intended times.
	Schedule string `json:"schedule,omitzero"`
}

// Window is the stretch of time that a run's counts and rates describe.
type Window struct {
	Start    Optional[Instant] `json:"start,omitzero"`
	Duration Optional[Seconds] `json:"duration,omitzero"`
}

// SLO holds the limits that a good request meets, all of them together.
type SLO struct {
	TTFT Optional[Seconds] `json:"ttft,omitzero"`
	TPOT Optional[Seconds] `json:"tpot,omitzero"`
	E2E  Optional[Seconds] `json:"e2e,omitzero"`
}

// Setup says how the load was sent.
type Setup struct {
	Name           string            `json:"name,omitzero"`
	Tool           string            `json:"tool,omitzero"`
	ToolVersion    string            `json:"tool_version,omitzero"`
	Command        string            `json:"command,omitzero"`
	Region         string            `json:"region,omitzero"`
	ClientLocation string            `json:"client_location,omitzero"`
	Proxy          Optional[bool]    `json:"proxy,omitzero"`
	Timeout        Optional[Seconds] `json:"timeout,omitzero"`
	// Endpoint picks a row of Locust's statistics, a scenario or request name of k6's points, or a label of JMeter's samples.
	Endpoint string `json:"endpoint,omitzero"`
}

// System says what was measured.
type System struct {
	Name      string `json:"name,omitzero"`
	Model     string `json:"model,omitzero"`
	Revision  string `json:"revision,omitzero"`
	Precision string `json:"precision,omitzero"`
	Hardware  string `json:"hardware,omitzero"`
}

// Workload says what was asked of the system.
type Workload struct {
	Dataset      string        `json:"dataset,omitzero"`
	InputTokens  Optional[int] `json:"input_tokens,omitzero"`
	OutputTokens Optional[int] `json:"output_tokens,omitzero"`
	QualityCheck string        `json:"quality_check,omitzero"`
	// CachedShare is the share of the input tokens that a cache answered.
	CachedShare Optional[Share] `json:"cached_share,omitzero"`
}

// Prices are what the system charges.
type Prices struct {
	PerHour          Optional[float64] `json:"per_hour,omitzero"`
	PerRequest       Optional[float64] `json:"per_request,omitzero"`
	PerMillionInput  Optional[float64] `json:"per_million_input,omitzero"`
	PerMillionOutput Optional[float64] `json:"per_million_output,omitzero"`
	Currency         string            `json:"currency,omitzero"`
}

// Population names the requests that a latency figure covers.
type Population string

// The populations.
const (
	OfSuccesses  Population = "success"
	OfEnded      Population = "ended"
	OfDispatched Population = "dispatched"
)

// Reported holds the figures that the owner publishes.
type Reported struct {
	Counts           Counts           `json:"counts,omitzero"`
	Throughput       Optional[Stated] `json:"throughput,omitzero"`
	Goodput          Optional[Stated] `json:"goodput,omitzero"`
	OutputThroughput Optional[Stated] `json:"output_throughput,omitzero"`
	TotalThroughput  Optional[Stated] `json:"total_throughput,omitzero"`
	Capacity         Optional[Stated] `json:"capacity,omitzero"`
	ErrorRate        Optional[Stated] `json:"error_rate,omitzero"`
	Population       Population       `json:"population,omitzero"`

	// The latency figures are keyed by "mean", "min", "max" or a percentile such as "p99.9".
	E2E  map[string]Stated `json:"e2e,omitempty"`
	TTFT map[string]Stated `json:"ttft,omitempty"`
	TPOT map[string]Stated `json:"tpot,omitempty"`
	ITL  map[string]Stated `json:"itl,omitempty"`
}

// Counts is a ledger of logical requests:
//
//	Intended   = Dispatched + Undispatched
//	Dispatched = Success + Rejected + Failed + Timeout + Cancelled + Unfinished
//
// Retries and Warmup stand outside both sums.
type Counts struct {
	Intended     Optional[int] `json:"intended"`
	Undispatched Optional[int] `json:"undispatched"`
	Dispatched   Optional[int] `json:"dispatched"`
	Success      Optional[int] `json:"success"`
	Rejected     Optional[int] `json:"rejected"`
	Failed       Optional[int] `json:"failed"`
	Timeout      Optional[int] `json:"timeout"`
	Cancelled    Optional[int] `json:"cancelled"`
	Unfinished   Optional[int] `json:"unfinished"`
	Retries      Optional[int] `json:"retries"`
	Warmup       Optional[int] `json:"warmup"`
}

// Column says where a canonical column stands in a layout that nothing recognises.
type Column struct {
	// From is the field's name; a dotted path reaches a nested field.
	From string `json:"from"`
	// Unit is "s", "ms", "us" or "ns".
	Unit string `json:"unit,omitzero"`
	// Values turns the file's own words into canonical ones.
	Values map[string]string `json:"values,omitempty"`
}
