// Package plot draws bar charts, histograms and lines, as text for a terminal and as SVG.
package plot

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// Kind is the shape of a chart.
type Kind string

// The kinds.
const (
	Bar       Kind = "bar"
	Histogram Kind = "histogram" // bars that touch
	Line      Kind = "line"
)

// Chart is one series of at least one point.
type Chart struct {
	Kind   Kind
	XTitle string
	YTitle string
	Points []Point
}

// Point is a bar, or a point of a line. Its numbers are finite.
type Point struct {
	Label string
	X     float64 // on a line, whose points ascend by it
	Y     float64
	// Missing, such as NULL or NaN, stands in for a bar that has no finite number. Y is then 0.
	Missing string
}

// value is the point's number as text.
func (p Point) value() string { return cmp.Or(p.Missing, brief(p.Y)) }

// Step is the roundest number that cuts a span into at most so many parts.
func Step(span float64, parts int) float64 {
	least := span / float64(parts)
	if least <= 0 {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= least {
			return multiple * power
		}
	}
	return 10 * power
}

// Number formats a value on an axis, without the noise of floating point. Round millions, billions and trillions
// are abbreviated, as in 1.5T.
func Number(value float64) string {
	size := math.Abs(value)
	if size >= 1e15 || size < 1e-6 {
		return strconv.FormatFloat(withoutNoise(value)+0, 'g', -1, 64)
	}
	whole := strconv.FormatFloat(withoutNoise(value), 'f', -1, 64)
	for i, suffix := range []string{"T", "B", "M"} {
		if unit := math.Pow10(12 - 3*i); size >= unit {
			if short := strconv.FormatFloat(withoutNoise(value/unit), 'f', -1, 64) + suffix; len(short) < len(whole) {
				return short
			}
			break
		}
	}
	return whole
}

// withoutNoise rounds to the 15 digits that a float64 always holds.
func withoutNoise(value float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
	if err != nil { // The largest numbers round out of range.
		return value
	}
	return rounded
}

// brief formats a measurement, with at most two decimals unless it is small.
func brief(value float64) string {
	if math.Abs(value) < 1 || math.Abs(value) >= 1e15 {
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	if value == math.Trunc(value) {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'f', 2, 64)
}

// scale maps an interval of values onto 0 to 1.
type scale struct{ low, high float64 }

func (s scale) at(value float64) float64 {
	if s.high == s.low {
		return 0.5
	}
	return (value/2 - s.low/2) / (s.high/2 - s.low/2) // halved, so that no difference overflows
}

// yScale holds every point, and for bars zero too.
func (c Chart) yScale() scale {
	var values []float64
	for _, p := range c.Points {
		values = append(values, p.Y)
	}
	if c.Kind != Line {
		values = append(values, 0)
	}
	return scale{slices.Min(values), slices.Max(values)}
}

func (c Chart) xScale() scale { return scale{c.Points[0].X, c.Points[len(c.Points)-1].X} }
