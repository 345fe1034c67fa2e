package report

import (
	"html/template"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A chart is about as wide as a phone, so that its text is legible there.
const chartWidth, chartHeight vg.Length = 380, 210

var chartFont = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 12}

// chart is a picture with all that stands around it on a page.
type chart struct {
	Title string
	// Summary says in words what the picture shows.
	Summary string
	Picture svgPicture
	Legend  []chartKey
	// Data holds the numbers drawn, where the page has them nowhere else.
	Data *htmlTable
}

// svgPicture is the inside of an svg element. Its origin is the bottom left corner.
type svgPicture struct {
	Width, Height float64
	Shapes        template.HTML
}

type chartKey struct {
	Sample svgPicture
	Label  string
}

func drawPicture(width, height vg.Length, paint func(draw.Canvas)) svgPicture {
	var svg svgCanvas
	paint(draw.NewCanvas(&svg, width, height))
	return svgPicture{float64(width), float64(height), template.HTML(svg.out.String())} // svgCanvas escapes its text
}

// pen draws one series. No two pens of a chart differ by ink alone.
type pen struct {
	ink    ink
	dashes []vg.Length
	mark   draw.GlyphDrawer
}

func (p pen) line() draw.LineStyle { return draw.LineStyle{Color: p.ink, Width: 1.8, Dashes: p.dashes} }

func (p pen) dot(c draw.Canvas, at vg.Point) {
	mark := p.mark
	if mark == nil {
		mark = draw.CircleGlyph{}
	}
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: p.ink, Radius: 3.2, Shape: mark}, at)
}

func (p pen) key(label string, joined bool) chartKey {
	return chartKey{Label: label, Sample: drawPicture(26, 16, func(c draw.Canvas) {
		if joined {
			c.StrokeLine2(p.line(), 0, 8, 26, 8)
		}
		if p.mark != nil {
			p.dot(c, c.Center())
		}
	})}
}

// diamondMark is open, and large enough to stand around another mark.
type diamondMark struct{}

func (diamondMark) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := 2.2 * style.Radius
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 1.5})
	var path vg.Path
	path.Move(at.Add(vg.Point{X: r}))
	for _, corner := range []vg.Point{{Y: r}, {X: -r}, {Y: -r}} {
		path.Line(at.Add(corner))
	}
	path.Close()
	c.Stroke(path)
}

func chartText(color ink, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: color, Font: chartFont, XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler}
}

// chartLayer draws on a plot's data area, where at places a pair of values.
type chartLayer func(c draw.Canvas, at func(x, y float64) vg.Point)

func (layer chartLayer) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	layer(c, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} })
}

// drawPlot draws a layer over two axes. An axis without ticks is left out.
func drawPlot(x, y chartAxis, height vg.Length, layer chartLayer) svgPicture {
	p := plot.New()
	p.BackgroundColor = nil
	x.apply(&p.X)
	y.apply(&p.Y)
	p.Y.Width, p.Y.Tick.Length, p.Y.Padding = 0, 0, 2
	p.Add(chartLayer(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for _, tick := range y.ticks {
			c.StrokeLines(draw.LineStyle{Color: ink("grid"), Width: 0.6}, []vg.Point{at(x.min, tick.Value), at(x.max, tick.Value)})
		}
	}), layer)
	return drawPicture(chartWidth, height, func(c draw.Canvas) { p.Draw(draw.Crop(c, 2, -6, 3, -6)) })
}

type chartAxis struct {
	label    string
	min, max float64
	ticks    []plot.Tick
}

func (a chartAxis) apply(axis *plot.Axis) {
	axis.Min, axis.Max, axis.Tick.Marker = a.min, a.max, plot.ConstantTicks(a.ticks)
	axis.Label.Text, axis.Label.Padding, axis.Padding, axis.Tick.Length = a.label, 4, 0, 4
	axis.Label.TextStyle.Font, axis.Tick.Label.Font = chartFont, chartFont
	axis.Color, axis.Tick.Color = ink("muted"), ink("muted")
}

// drawable is false for what no axis can hold. NaN stands for unknown in a chart's values.
func drawable(v float64) bool { return math.Abs(v) <= 1e18 }

// chartScale says what an axis measures.
type chartScale struct {
	label string
	// seconds takes a unit that suits the values; whole has no ticks between integers.
	seconds, whole bool
	// tight ends the axis near the values, not at a round number.
	tight bool
}

// axis takes in zero and all the values.
func (s chartScale) axis(values []float64) chartAxis {
	var low, high float64
	for _, v := range values {
		if drawable(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	if high-low < 1e-9 {
		high = low + 1
	}
	a, unit := chartAxis{label: s.label}, 1.0
	if s.seconds {
		var name string
		unit, name = timeUnit(high - low)
		a.label += " (" + name + ")"
	}
	step := roundStep((high - low) / unit / 6)
	if s.whole {
		step = max(step, 1)
	}
	first, last := math.Floor(low/unit/step), math.Ceil(high/unit/step-1e-9)
	a.min, a.max = first*step*unit, last*step*unit
	if s.tight && a.max-high > step*unit/3 {
		a.max, last = high, last-1
	}
	for k := first; k <= last; k++ {
		a.ticks = append(a.ticks, plot.Tick{Value: k * step * unit, Label: tickLabel(k * step)})
	}
	return a
}

func timeUnit(span float64) (seconds float64, name string) {
	switch {
	case span < 1e-3:
		return 1e-6, "µs"
	case span < 1:
		return 1e-3, "ms"
	case span < 600:
		return 1, "s"
	case span < 7200:
		return 60, "min"
	}
	return 3600, "h"
}

// roundStep is the least of 1, 2 or 5 times a power of ten that reaches least.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

func tickLabel(v float64) string {
	short := strconv.FormatFloat(v, 'g', 3, 64)
	rounded, _ := strconv.ParseFloat(short, 64)
	switch size := math.Abs(rounded); {
	case size >= 1e12 || (size > 0 && size < 1e-4):
		return short
	case size >= 1e5:
		return strings.ReplaceAll(humanize.SI(rounded, ""), " ", "")
	}
	return humanize.Commaf(rounded)
}
