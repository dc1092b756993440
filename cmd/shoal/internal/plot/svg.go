package plot

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// The plotted area, within an image of 720 by 320.
const (
	left, top     = 84.0, 36.0
	across, down  = 612.0, 232.0
	letterWidth   = 7.0
	mostLineTicks = 5
	widestSlot    = 130.0
	ink           = "#2f7fb8"
)

// SVG draws the chart as an SVG image.
func (c Chart) SVG() string {
	var out strings.Builder
	text := func(x, y float64, anchor, content string) {
		fmt.Fprintf(&out, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, anchor, html.EscapeString(content))
	}
	out.WriteString(`<svg xmlns="http://www.w3.org/2000/svg" width="720" height="320" viewBox="0 0 720 320" font-family="sans-serif" font-size="12" fill="#445">` +
		`<rect width="720" height="320" fill="#fff"/>`)
	text(left, 20, "start", clip(c.YTitle, 80))
	text(left+across/2, 310, "middle", clip(c.XTitle, 80))

	y, step, ticks := c.yScale(), 0.0, 0.0
	if max(y.high, -y.low) < 1e300 { // so that rounding outward cannot overflow
		step = Step(y.high-y.low, 5)
		if c.Kind == Histogram {
			step = max(step, 1) // it counts
		}
		y = scale{math.Floor(y.low/step) * step, math.Ceil(y.high/step) * step}
		ticks = min(math.Round((y.high-y.low)/step)+1, 9)
	}
	height := func(value float64) float64 { return top + down*(1-y.at(value)) }
	for i := 0.0; i < ticks; i++ {
		at := height(y.low + i*step)
		fmt.Fprintf(&out, `<path d="M%g %.1fh%g" stroke="#e3e6ea"/>`, left, at, across)
		text(left-8, at+4, "end", Number(y.low+i*step))
	}

	if c.Kind == Line {
		x, nextLabel := c.xScale(), 0.0
		fmt.Fprintf(&out, `<polyline fill="none" stroke="%s" stroke-width="2" stroke-linejoin="round" stroke-linecap="round" points="%.1f,%.1f`,
			ink, left+across*x.at(c.Points[0].X), height(c.Points[0].Y))
		for _, p := range c.Points {
			fmt.Fprintf(&out, " %.1f,%.1f", left+across*x.at(p.X), height(p.Y))
		}
		out.WriteString(`"/>`)
		for _, p := range c.Points {
			if at := across * x.at(p.X); at >= nextLabel && (at < across*0.92 || len(p.Label) < 7) {
				text(left+at, top+down+18, "middle", clip(p.Label, 19))
				nextLabel = at + across/mostLineTicks*1.1
			}
		}
		return out.String() + "</svg>"
	}

	slot, gap := min(across/float64(len(c.Points)), widestSlot), 0.15
	if c.Kind == Histogram {
		gap = 0.02
	}
	longest := 0
	for _, p := range c.Points {
		longest = max(longest, min(len([]rune(p.Label)), 16))
	}
	labelEvery := int(math.Ceil(float64(longest+1) * letterWidth / slot))
	for i, p := range c.Points {
		x := left + slot*float64(i)
		fmt.Fprintf(&out, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"><title>%s: %s</title></rect>`,
			x+slot*gap, height(max(p.Y, 0)), slot*(1-2*gap), math.Abs(height(p.Y)-height(0)),
			ink, html.EscapeString(clip(p.Label, 200)), brief(p.Y))
		if c.Kind == Bar && slot >= 6*letterWidth { // each of a few categories gets its name, however short
			text(x+slot/2, top+down+18, "middle", clip(p.Label, int(slot/letterWidth)))
		} else if i%labelEvery == 0 {
			text(x+slot/2, top+down+18, "middle", clip(p.Label, 16))
		}
	}
	return out.String() + "</svg>"
}
