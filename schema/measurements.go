package schema

// Arrivals sets the declared load beside the observed one.
type Arrivals struct {
	Declared DeclaredArrival `json:"declared"`
	Observed ObservedArrival `json:"observed"`
}

// DeclaredArrival is the load as declared. Nothing in it is inferred from the trace.
type DeclaredArrival struct {
	Mode        Optional[Mode]    `json:"mode"`
	Rate        Optional[Rate]    `json:"rate"`
	Pattern     Optional[Pattern] `json:"pattern"`
	CV          Optional[float64] `json:"cv"`
	Concurrency Optional[int]     `json:"concurrency"`
}

// Behavior is what the send times show of how the load was driven.
type Behavior string

// The behaviours.
const (
	OnSchedule       Behavior = "on-schedule"
	CompletionDriven Behavior = "completion-driven"
	AllAtOnce        Behavior = "all-at-once"
	NoDependenceSeen Behavior = "no-dependence-seen"
	BehaviorUnknown  Behavior = "unknown"
)

// ObservedArrival is the load as the evidence shows it.
type ObservedArrival struct {
	Behavior     Behavior          `json:"behavior"`
	PeakInFlight Optional[int]     `json:"peak_in_flight"`
	MeanInFlight Optional[float64] `json:"mean_in_flight"`
	// CV is the coefficient of variation of the gaps between sends.
	CV Optional[float64] `json:"cv"`
	// Duration is how long requests kept coming. Without send times it is an estimate.
	Duration Optional[Seconds] `json:"duration"`
	// ThinkTime is the mean pause between an answer and the same user's next request.
	ThinkTime Optional[Seconds] `json:"think_time"`
	// Lag is how far the sends ran behind their schedule.
	Lag Distribution `json:"lag"`
	// ScheduleRebuilt is true when intended times were rebuilt from the declaration, not recorded.
	ScheduleRebuilt bool `json:"schedule_rebuilt"`
	// UnseenGap is the largest shortfall of the dispatch rate, as a share of the intended rate, that sampling
	// noise could have hidden 1 time in 100.
	UnseenGap Optional[float64] `json:"unseen_gap"`
	// BacklogGrew is unknown when the run is too short to tell, or its load was not steady and open.
	BacklogGrew Optional[bool] `json:"backlog_grew"`
}

// Rates are per second. With a window they are its counts over its duration.
type Rates struct {
	Window       Optional[Seconds] `json:"window"`
	Intended     Optional[Rate]    `json:"intended"`
	Dispatched   Optional[Rate]    `json:"dispatched"`
	Success      Optional[Rate]    `json:"success"`
	Goodput      Optional[Rate]    `json:"goodput"`
	OutputTokens Optional[Rate]    `json:"output_tokens"`
}

// Latencies holds each timing, from all that is eventually known.
type Latencies struct {
	E2E  Latency `json:"e2e"`
	TTFT Latency `json:"ttft"`
	TPOT Latency `json:"tpot"`
	ITL  Latency `json:"itl"`
}

// Latency is one timing, by population.
type Latency struct {
	Success Distribution `json:"success"`
	// Rejected is the time to a rejection.
	Rejected Distribution `json:"rejected"`
	// FromIntended covers the successes, timed from their schedule.
	FromIntended Distribution `json:"from_intended"`
	// Ended covers every request that ended. It is given only where the trace doesn't say which of them succeeded.
	Ended Distribution `json:"ended,omitzero"`
	// Dispatched brackets how long a good answer took, counting every request that went out.
	Dispatched Bounds `json:"dispatched"`
}

// Distribution summarises durations. Percentiles are exact, by nearest rank.
type Distribution struct {
	Count Optional[int]     `json:"count"`
	Mean  Optional[Seconds] `json:"mean"`
	P50   Optional[Seconds] `json:"p50"`
	P90   Optional[Seconds] `json:"p90"`
	P95   Optional[Seconds] `json:"p95"`
	P99   Optional[Seconds] `json:"p99"`
	Max   Optional[Seconds] `json:"max"`
}

// Bounds are the percentiles of a population in which some requests failed or have no known end.
type Bounds struct {
	Count Optional[int] `json:"count"`
	P50   Bound         `json:"p50"`
	P90   Bound         `json:"p90"`
	P95   Bound         `json:"p95"`
	P99   Bound         `json:"p99"`
}

// Bound brackets a percentile.
type Bound struct {
	AtLeast Optional[Seconds] `json:"at_least"`
	// AtMost is unknown when no finite bound is known.
	AtMost Optional[Seconds] `json:"at_most"`
	// Never is true when too many requests failed for the percentile ever to be reached.
	Never bool `json:"never"`
}

// Work describes what the successful requests did.
type Work struct {
	MeanInputTokens  Optional[float64] `json:"mean_input_tokens"`
	MeanOutputTokens Optional[float64] `json:"mean_output_tokens"`
	// CachedShare is the share of input tokens that came from a cache.
	CachedShare Optional[float64] `json:"cached_share"`
	// FalseSuccesses counts successes with an error or no output.
	FalseSuccesses Optional[int] `json:"false_successes"`
	// QualityFailed counts successes whose quality_ok is false.
	QualityFailed Optional[int] `json:"quality_failed"`
}

// Cost is in the config's currency.
type Cost struct {
	PerSuccess Optional[float64] `json:"per_success"`
	PerGood    Optional[float64] `json:"per_good"`
	// BilledRetries counts the billed attempts after a request's first.
	BilledRetries Optional[int] `json:"billed_retries"`
}

// Phases holds what a trace's cold and burst phases show.
type Phases struct {
	ColdStart Optional[Seconds] `json:"cold_start"`
	// BurstRecovery runs from the burst's last send until the backlog is back to its earlier level.
	BurstRecovery Optional[Seconds] `json:"burst_recovery"`
	// NotRecoveredWithin is how long the trace went on after a burst from which it did not recover.
	NotRecoveredWithin Optional[Seconds] `json:"not_recovered_within"`
	BurstRequests      Optional[int]     `json:"burst_requests"`
	// BurstFailures counts the burst's requests that did not succeed: a service that sheds load recovers quickly.
	BurstFailures Optional[int] `json:"burst_failures"`
}

// Series follows a run over time, in at most 50 steps of equal length from its start.
type Series struct {
	Step Seconds `json:"step"`
	// Cutoff is the end of the window, from the start.
	Cutoff Optional[Seconds] `json:"cutoff"`
	// Intended, Sent and Succeeded count the requests that were due, were sent and ended in success in each step.
	// Intended is empty without a schedule, and Succeeded without outcomes or ends.
	Intended  []int `json:"intended,omitempty"`
	Sent      []int `json:"sent"`
	Succeeded []int `json:"succeeded,omitempty"`
	// InFlight is the peak of each step.
	InFlight []int `json:"in_flight,omitempty"`
	// Lag is the worst lag of the sends in each step.
	Lag []Optional[Seconds] `json:"lag,omitempty"`
}

// Limit brackets a capacity between two dispatch rates of a sweep.
type Limit struct {
	Served    Rate `json:"served"`
	NotServed Rate `json:"not_served"`
}
