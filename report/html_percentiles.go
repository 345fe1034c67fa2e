package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/traceaudit/traceaudit/schema"
)

var (
	percentileNames = [4]string{"p50", "p90", "p95", "p99"}
	allSentPen      = pen{ink: "red", mark: draw.BoxGlyph{}}
	reportedPen     = pen{ink: "ink", mark: diamondMark{}}
)

// percentilePlot is one timing, by population.
type percentilePlot struct {
	lines []chartLine
	// allSent is empty where it would repeat the successes.
	allSent  []schema.Bound
	reported chartLine
	legend   []chartKey
	// sentences say the same in words.
	sentences []string
}

// percentileCharts draws the timings per token only on request, or where a figure of theirs is in doubt.
func percentileCharts(run *schema.Run, details bool) (charts []chart) {
	for _, t := range timings(run) {
		prefix := t.key + "."
		doubted := slices.ContainsFunc(run.Figures, func(f schema.Figure) bool {
			return strings.HasPrefix(f.Name, prefix) && (f.Status == schema.Mismatch || f.Status == schema.Misleading)
		})
		if t.perToken && !details && !doubted {
			continue
		}
		var p percentilePlot
		p.addMeasured("successes", pen{ink: "green", mark: draw.CircleGlyph{}}, t.Success)
		p.addMeasured("all that ended", pen{ink: "blue", dashes: []vg.Length{2, 2}, mark: draw.RingGlyph{}}, t.Ended)
		if details || fired(run, "late-dispatch") {
			p.addMeasured("successes, from due", pen{ink: "purple", dashes: []vg.Length{6, 4}, mark: draw.PyramidGlyph{}}, t.FromIntended)
		}
		if t.Dispatched.Count != t.Success.Count && run.Eventual.Success != run.Eventual.Dispatched {
			p.addBounds(t.Dispatched)
		}
		p.addMeasured("rejections", pen{ink: "orange", dashes: []vg.Length{1, 3}, mark: draw.TriangleGlyph{}}, t.Rejected)
		if len(p.legend) > 0 {
			p.addReported(run.Figures, prefix)
			charts = append(charts, chart{Title: "Latency, " + t.name, Summary: strings.Join(p.sentences, " "), Picture: p.picture(), Legend: p.legend})
		}
	}
	return charts
}

func (p *percentilePlot) addMeasured(population string, style pen, d schema.Distribution) {
	if d.Count.Or(0) <= 0 {
		return
	}
	p.lines = append(p.lines, chartLine{population, style, []float64{plotted(d.P50), plotted(d.P90), plotted(d.P95), plotted(d.P99)}})
	p.describe(style.key(population, true), d.Count, shown(d.P50), shown(d.P99))
}

func (p *percentilePlot) addBounds(b schema.Bounds) {
	if b.P99 == (schema.Bound{}) {
		return
	}
	p.allSent = []schema.Bound{b.P50, b.P90, b.P95, b.P99}
	p.describe(allSentPen.key("all sent", false), b.Count, bound(b.P50), bound(b.P99))
	if b.P99.Never {
		p.sentences = append(p.sentences, "“Never”: too many did not succeed for that percentile to be reached.")
	}
	if slices.ContainsFunc(p.allSent, unbounded) {
		p.sentences = append(p.sentences, "An arrow: at least this, with no upper bound known.")
	}
}

func unbounded(b schema.Bound) bool { return !b.Never && b.AtLeast.Or(0) > 0 && !b.AtMost.IsKnown() }

func (p *percentilePlot) describe(key chartKey, n schema.Optional[int], p50, p99 string) {
	key.Label += " (" + count(n) + ")"
	p.legend = append(p.legend, key)
	p.sentences = append(p.sentences, fmt.Sprintf("%s%s: p50 %s, p99 %s.", strings.ToUpper(key.Label[:1]), key.Label[1:], p50, p99))
}

func (p *percentilePlot) addReported(figures []schema.Figure, prefix string) {
	p.reported = chartLine{pen: reportedPen, ys: slices.Repeat([]float64{math.NaN()}, len(percentileNames))}
	var stated []string
	for i, name := range percentileNames {
		if k := slices.IndexFunc(figures, func(f schema.Figure) bool { return f.Name == prefix+name }); k >= 0 {
			p.reported.ys[i] = figures[k].Reported
			stated = append(stated, name+" "+figures[k].Display(figures[k].Reported))
		}
	}
	if stated != nil {
		p.legend = append(p.legend, reportedPen.key("reported", false))
		p.sentences = append(p.sentences, "Reported: "+strings.Join(stated, ", ")+".")
	}
}

func (p *percentilePlot) picture() svgPicture {
	x := chartAxis{label: "percentile", min: -0.4, max: float64(len(percentileNames)) - 0.5}
	var xs []float64
	for i, name := range percentileNames {
		xs, x.ticks = append(xs, float64(i)), append(x.ticks, plot.Tick{Value: float64(i), Label: name})
	}
	values := slices.Clone(p.reported.ys)
	for _, series := range p.lines {
		values = append(values, series.ys...)
	}
	for _, b := range p.allSent {
		values = append(values, plotted(b.AtLeast), plotted(b.AtMost))
	}
	y := chartScale{label: "latency", seconds: true}.axis(values)
	top := y.max
	// What lies beyond every number gets a band above the scale.
	if slices.ContainsFunc(p.allSent, func(b schema.Bound) bool { return b.Never || unbounded(b) }) {
		y.max += (y.max - y.min) / 5
	}
	return drawPlot(x, y, chartHeight, func(c draw.Canvas, at func(x, y float64) vg.Point) {
		beyond := vg.Rectangle{Min: at(x.min, top).Add(vg.Point{Y: 8}), Max: at(x.max, y.max)}
		if slices.ContainsFunc(p.allSent, func(b schema.Bound) bool { return b.Never }) {
			fillBox(c, "beyond", beyond)
		}
		for _, series := range p.lines {
			series.draw(c, xs, at)
		}
		for i, b := range p.allSent {
			drawBound(c, b, func(v float64) vg.Point { return at(xs[i], v).Add(vg.Point{X: -13}) }, (beyond.Min.Y+beyond.Max.Y)/2)
		}
		for i, v := range p.reported.ys {
			if drawable(v) {
				reportedPen.dot(c, at(xs[i], v))
			}
		}
	})
}

// drawBound draws a range, an arrow up to the height beyond, or "never" at that height.
func drawBound(c draw.Canvas, b schema.Bound, at func(float64) vg.Point, beyond vg.Length) {
	low, high := plotted(b.AtLeast), plotted(b.AtMost)
	tip := vg.Point{X: at(0).X, Y: beyond}
	switch {
	case b.Never:
		allSentPen.dot(c, tip.Add(vg.Point{X: -4}))
		c.FillText(chartText("red", draw.XLeft, draw.YCenter), tip.Add(vg.Point{X: 3, Y: 2}), "never")
	case drawable(high):
		if !drawable(low) {
			low = 0
		}
		c.StrokeLines(allSentPen.line(), []vg.Point{at(low), at(high)})
		allSentPen.dot(c, at(low))
		allSentPen.dot(c, at(high))
	case unbounded(b) && drawable(low):
		c.StrokeLines(allSentPen.line(), []vg.Point{at(low), tip}, []vg.Point{tip.Add(vg.Point{X: -4, Y: -6}), tip, tip.Add(vg.Point{X: 4, Y: -6})})
		allSentPen.dot(c, at(low))
	}
}
