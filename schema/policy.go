package schema

// Policy is the reviewer's file. It is never looked for beside the evidence, so a vendor can't waive its own findings.
type Policy struct {
	Version int  `json:"version,omitzero"`
	FailOn  Gate `json:"fail_on,omitzero"`
	// Claims are the buyer's demand. Each is put to every run, or to those that it names.
	Claims []Claim `json:"claims,omitempty"`
	// Offers say whose runs are whose, and what the buyer was quoted for them.
	Offers []Offer `json:"offers,omitempty"`
	// Exclude has globs for the files and folders that the audit leaves out.
	Exclude []string `json:"exclude,omitempty"`
	// RequireTested lists the coverage ids that every run must have tested.
	RequireTested []string `json:"require_tested,omitempty"`
	// Severity gives a rule another level, or Off.
	Severity  map[string]Severity `json:"severity,omitempty"`
	Tolerance Tolerance           `json:"tolerance,omitzero"`
	Waivers   []Waiver            `json:"waivers,omitempty"`

	// Origins tells where each key stands, by its dotted path, such as "waivers.0".
	Origins map[string]Location `json:"-"`
}

// Offer is what one vendor proposes to the buyer.
type Offer struct {
	Name string `json:"name"`
	// Runs is a glob, as in a waiver.
	Runs string `json:"runs"`
	// Cost replaces any price in the evidence.
	Cost Prices `json:"cost,omitzero"`
}

// Off is the severity with which a policy silences a rule.
const Off Severity = "off"

// Waiver accepts a rule's findings for a reason, and for a time.
type Waiver struct {
	Rule string `json:"rule"`
	// Run is a glob for the run's main file, its folder, or a name made from that path. It never matches a run.name.
	// Empty matches every run.
	Run    string `json:"run,omitzero"`
	Reason string `json:"reason"`
	// Expires is the last day on which it holds, as 2027-03-31, in UTC.
	Expires string `json:"expires"`
}

// Tolerance overrides the thresholds of the rules. A share is of 1, and may be written as 2%.
type Tolerance struct {
	// Alpha is the significance level of a statistical warning.
	Alpha Optional[Share] `json:"alpha,omitzero"`
	// RateAlpha is the significance level of rate-gap.
	RateAlpha Optional[Share] `json:"rate_alpha,omitzero"`
	// Rate is how far the dispatch rate may be from the intended rate.
	Rate Optional[Share] `json:"rate,omitzero"`
	// Lag is how long a send may trail its intended time; 5% of the median latency counts where that is more.
	Lag Optional[Seconds] `json:"lag,omitzero"`
	// Late is the share of sends that may be late.
	Late Optional[Share] `json:"late,omitzero"`
	// Completion is how far the success rate may fall below the intended rate.
	Completion Optional[Share] `json:"completion,omitzero"`
	// Pattern is how far the CV of the gaps may be from the declared one.
	Pattern Optional[Share] `json:"pattern,omitzero"`
	// Concurrency is how far the mean in flight may fall below a closed population.
	Concurrency Optional[Share] `json:"concurrency,omitzero"`
	// Figure is how far a reported figure may be from the recomputed one, beyond its rounding.
	Figure Optional[Share] `json:"figure,omitzero"`
	// Throughput is how far a reported success rate may exceed the true one.
	Throughput Optional[Share] `json:"throughput,omitzero"`
	// Mixed is how far failures may move a latency figure of a tool that is known to mix them in.
	Mixed Optional[Share] `json:"mixed,omitzero"`
	// LeftOut is the share of requests that matters when a success-only latency leaves them out, when a window or a phase
	// leaves them out and they got no good answer, or when their answers are stubs.
	LeftOut Optional[Share] `json:"left_out,omitzero"`
	// Output is how far the mean output may fall below the requested length.
	Output Optional[Share] `json:"output,omitzero"`
	// ClaimRate is how far the load really offered may be from a claim's, and still answer it.
	ClaimRate Optional[Share] `json:"claim_rate,omitzero"`
	// Regression is how much worse than in the baseline a figure may be.
	Regression Optional[Share] `json:"regression,omitzero"`
}
