package plot

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Sizes are in pixels.
const (
	imageWidth    = 720.0
	plotTop       = 36.0
	plotRight     = 696.0
	plotHeight    = 232.0 // unless the bars lie on their side
	leastLeft     = 60.0
	axisHeight    = 52.0 // below the plot, for labels and a title
	labelGap      = 8.0
	widestSlot    = 130.0
	rowHeight     = 22.0
	mostLineTicks = 5
	ink           = "#2f7fb8"
)

// longestName is the number of characters that a bar on its side has for its label.
const longestName = 44

// SVG draws the chart as an SVG image. Bars lie on their side if their labels would not fit below them.
func (c Chart) SVG() string {
	values, ticks := c.valueAxis()
	image := &canvas{values: values, left: leastLeft, bottom: plotTop + plotHeight}
	for _, tick := range ticks {
		image.left = max(image.left, textWidth(Number(tick))+2*labelGap)
	}
	tooWide := func(p Point) bool {
		return max(textWidth(p.Label), textWidth(p.Missing)) > image.slot(len(c.Points))-labelGap/2
	}
	if c.Kind == Bar && slices.ContainsFunc(c.Points, tooWide) {
		image.horizontalBars(c, ticks)
		return image.finish(c.XTitle, c.YTitle)
	}
	for _, tick := range ticks {
		image.gridLine(image.left, image.y(tick), plotRight, image.y(tick))
		image.text(image.left-labelGap, image.y(tick)+4, "end", Number(tick))
	}
	if c.Kind == Line {
		image.line(c)
	} else {
		image.verticalBars(c)
	}
	return image.finish(c.YTitle, c.XTitle)
}

// valueAxis widens the values' range to round numbers, and lists the numbers to mark.
func (c Chart) valueAxis() (values scale, ticks []float64) {
	values = c.yScale()
	if max(values.high, -values.low) >= 1e300 { // Rounding outward could overflow.
		return values, nil
	}
	step := Step(values.high-values.low, 5)
	if c.Kind == Histogram {
		step = max(step, 1) // It counts.
	}
	first, last := math.Floor(values.low/step), math.Ceil(values.high/step)
	for i := range int(min(last-first+1, 9)) {
		ticks = append(ticks, (first+float64(i))*step)
	}
	return scale{first * step, last * step}, ticks
}

// canvas is an image that is being drawn. The plot lies between left and plotRight, and between plotTop and bottom.
type canvas struct {
	shapes       strings.Builder
	values       scale
	left, bottom float64
}

// x and y place a value on a horizontal and on a vertical axis.
func (v *canvas) x(value float64) float64 { return v.left + (plotRight-v.left)*v.values.at(value) }
func (v *canvas) y(value float64) float64 { return v.bottom - (v.bottom-plotTop)*v.values.at(value) }

// slot is the width that each of some upright bars has.
func (v *canvas) slot(bars int) float64 { return min((plotRight-v.left)/float64(bars), widestSlot) }

// textWidth estimates the width of text in the image's font, and errs on the wide side.
func textWidth(text string) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune("MWmw@%…", r):
			width += 12
		case unicode.IsUpper(r):
			width += 9
		default:
			width += 7.7 * float64(uniseg.StringWidth(string(r)))
		}
	}
	return width
}

func (v *canvas) text(x, y float64, anchor, content string) {
	fmt.Fprintf(&v.shapes, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, anchor, html.EscapeString(printable(content)))
}

// axisLabel writes below the plot, as near to x as the image's edges allow.
func (v *canvas) axisLabel(x float64, label string) {
	half := textWidth(label) / 2
	v.text(min(max(x, half), imageWidth-half), v.bottom+18, "middle", label)
}

func (v *canvas) gridLine(x1, y1, x2, y2 float64) {
	fmt.Fprintf(&v.shapes, `<path d="M%.1f %.1fL%.1f %.1f" stroke="#e3e6ea"/>`, x1, y1, x2, y2)
}

func (v *canvas) bar(x, y, width, height float64, p Point) {
	fmt.Fprintf(&v.shapes, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"><title>%s: %s</title></rect>`,
		x, y, width, height, ink, html.EscapeString(clip(p.Label, 200)), p.value())
}

func (v *canvas) line(c Chart) {
	positions, across := c.xScale(), plotRight-v.left
	place := func(p Point) string { return fmt.Sprintf("%.1f,%.1f", v.left+across*positions.at(p.X), v.y(p.Y)) }
	// The first point comes twice, so that a line of one point is a dot.
	fmt.Fprintf(&v.shapes, `<polyline fill="none" stroke="%s" stroke-width="2" stroke-linejoin="round" stroke-linecap="round" points="%s`,
		ink, place(c.Points[0]))
	for _, p := range c.Points {
		v.shapes.WriteString(" " + place(p))
	}
	v.shapes.WriteString(`"/>`)
	nextLabel := 0.0
	for _, p := range c.Points {
		at := across * positions.at(p.X)
		if at < nextLabel {
			continue
		}
		label := clip(p.Label, 26)
		width := textWidth(label)
		if at > 0 && v.left+at+width/2 > imageWidth {
			break
		}
		v.axisLabel(v.left+at, label)
		nextLabel = at + max(across/mostLineTicks, width+3*labelGap)
	}
}

func (v *canvas) verticalBars(c Chart) {
	slot, gap := v.slot(len(c.Points)), 0.15
	labelEvery := 1
	if c.Kind == Histogram {
		gap = 0.02
		for _, p := range c.Points {
			labelEvery = max(labelEvery, int(math.Ceil((textWidth(p.Label)+2*labelGap)/slot)))
		}
	}
	for i, p := range c.Points {
		x := v.left + slot*float64(i)
		v.bar(x+slot*gap, v.y(max(p.Y, 0)), slot*(1-2*gap), math.Abs(v.y(p.Y)-v.y(0)), p)
		if p.Missing != "" {
			v.text(x+slot/2, v.y(0)-5, "middle", p.Missing)
		}
		if i%labelEvery == 0 {
			v.axisLabel(x+slot/2, p.Label)
		}
	}
}

// horizontalBars gives each bar a row, and makes the image as tall as they need.
func (v *canvas) horizontalBars(c Chart, ticks []float64) {
	labels := c.labels(longestName)
	v.left, v.bottom = leastLeft, plotTop+rowHeight*float64(len(labels))
	for _, label := range labels {
		v.left = max(v.left, textWidth(label)+2*labelGap)
	}
	freeFrom := 0.0
	for _, tick := range ticks {
		v.gridLine(v.x(tick), plotTop, v.x(tick), v.bottom)
		if half := textWidth(Number(tick)) / 2; v.x(tick)-half >= freeFrom {
			v.axisLabel(v.x(tick), Number(tick))
			freeFrom = v.x(tick) + half + labelGap
		}
	}
	for i, p := range c.Points {
		top := plotTop + rowHeight*float64(i)
		v.text(v.left-labelGap, top+15, "end", labels[i])
		v.bar(v.x(min(p.Y, 0)), top+3, math.Abs(v.x(p.Y)-v.x(0)), rowHeight-6, p)
		if p.Missing != "" {
			v.text(min(v.x(0)+4, imageWidth-textWidth(p.Missing)), top+15, "start", p.Missing)
		}
	}
}

// finish adds the titles of the vertical and the horizontal axis, and returns the image.
func (v *canvas) finish(vertical, horizontal string) string {
	height := v.bottom + axisHeight
	v.text(2*labelGap, 20, "start", clip(vertical, 60))
	v.text((v.left+plotRight)/2, height-10, "middle", clip(horizontal, 40))
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]g" height="%[2]g" viewBox="0 0 %[1]g %[2]g" `+
		`font-family="sans-serif" font-size="12" fill="#445"><rect width="%[1]g" height="%[2]g" fill="#fff"/>%[3]s</svg>`,
		imageWidth, height, v.shapes.String())
}
