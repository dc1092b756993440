package cell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/plot"
	"github.com/shoal-engine/shoal/dataframe"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
	"github.com/shoal-engine/shoal/dataframe/types"
)

const (
	mostBars   = 100
	mostPoints = 100_000
	mostBins   = 20
)

var errNothingToPlot = errors.New("the last result has no numbers to plot")

func (e *Engine) showChart(asText, asSVG plot.Chart) {
	e.show(ipynb.Output{
		Data: map[string]string{ipynb.Plain: strings.TrimRight(asText.Text(e.display.Width()), "\n"), ipynb.SVG: asSVG.SVG()},
	})
}

func (e *Engine) plot(ctx context.Context, argument string) error {
	words := quotedFields(argument)
	kinds := map[string]plot.Kind{"bar": plot.Bar, "line": plot.Line, "histogram": plot.Histogram, "hist": plot.Histogram}
	if len(words) == 0 || kinds[words[0]] == "" || len(words) > 3 || len(words) == 3 && kinds[words[0]] == plot.Histogram {
		return errors.New("%plot wants bar [X Y], line [X Y] or histogram [X], where X and Y are columns of the last result")
	}
	frame, err := e.source(ctx, "")
	if err != nil {
		return err
	}
	schema := e.columns // finding them again could read a whole text file
	if len(schema) == 0 {
		if schema, err = frame.Schema(ctx); err != nil || len(schema) == 0 {
			return cmp.Or(err, errNothingToPlot)
		}
	}
	chart, names := plot.Chart{Kind: kinds[words[0]]}, words[1:]
	leftOut := 0
	if chart.Kind == plot.Histogram {
		chart.YTitle = "rows"
		if chart.XTitle, err = numericColumn(schema, names, ""); err == nil {
			chart.Points, err = histogram(ctx, frame, column(chart.XTitle).Cast("double"))
		}
	} else {
		chart.XTitle = schema[0].Name
		if len(names) > 0 {
			chart.XTitle, names = names[0], names[1:]
		}
		if chart.YTitle, err = numericColumn(schema, names, chart.XTitle); err == nil {
			chart.Points, leftOut, err = series(ctx, frame, schema, chart)
		}
	}
	if err == nil && len(chart.Points) == 0 {
		err = errNothingToPlot
	}
	if err != nil {
		return err
	}
	e.showChart(chart, chart)
	if leftOut > 0 {
		e.note(fmt.Sprintf("The line leaves out %d of %d rows, which have NULL, NaN or infinity", leftOut, leftOut+len(chart.Points)))
	}
	return nil
}

// quotedFields splits at spaces and commas, but not between backticks.
func quotedFields(text string) (fields []string) {
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			fields = append(fields, part)
		} else {
			fields = append(fields, strings.Fields(strings.ReplaceAll(part, ",", " "))...)
		}
	}
	return fields
}

func column(name string) dataframe.Column {
	return fn.Col("`" + strings.ReplaceAll(name, "`", "``") + "`")
}

func finite(c dataframe.Column) dataframe.Column { return c.Between(-math.MaxFloat64, math.MaxFloat64) }

// numericColumn is the chosen column, or else the first of numbers that is not taken.
func numericColumn(schema types.Schema, chosen []string, taken string) (string, error) {
	if len(chosen) > 0 {
		return chosen[0], nil
	}
	for _, field := range schema {
		if field.Type.IsNumeric() && !strings.EqualFold(field.Name, taken) {
			return field.Name, nil
		}
	}
	return "", errNothingToPlot
}

// series gives a point for each row. A bar without a number keeps its place, and a line leaves such a row out.
// A line is ordered by x, if that is a number or a time.
func series(ctx context.Context, frame *dataframe.Frame, schema types.Schema, chart plot.Chart) (_ []plot.Point, leftOut int, _ error) {
	x, y := column(chart.XTitle), column(chart.YTitle).Cast("double")
	at := slices.IndexFunc(schema, func(field types.Field) bool { return strings.EqualFold(field.Name, chart.XTitle) })
	position, most, placed := fn.Lit(0.0), mostBars, false
	if at >= 0 && chart.Kind == plot.Line {
		most, placed = mostPoints, true
		switch t := schema[at].Type; {
		case t.IsNumeric():
			position = x.Cast("double")
		case t.Kind == types.KindDate || t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ:
			position = x.Cast("timestamp").Cast("double")
		default:
			placed = false
		}
	}
	points, err := dataframe.Collect[plot.Point](ctx, frame.Select(
		fn.Coalesce(x.Cast("string"), fn.Lit("NULL")).As("label"),
		fn.When(finite(position), position).Otherwise(0.0).As("x"),
		fn.When(finite(y), y).Otherwise(0.0).As("y"),
		fn.When(finite(y).And(finite(position)), "").Otherwise(fn.Coalesce(y.Cast("string"), fn.Lit("NULL"))).As("missing"),
	).Limit(most+1))
	rows := len(points)
	if rows > most {
		return nil, 0, fmt.Errorf("a %s chart takes at most %d rows: group or limit the result first", chart.Kind, most)
	}
	if !placed {
		for i := range points {
			points[i].X = float64(i)
		}
	}
	if chart.Kind == plot.Line {
		points = slices.DeleteFunc(points, func(p plot.Point) bool { return p.Missing != "" })
	}
	slices.SortStableFunc(points, func(a, b plot.Point) int { return cmp.Compare(a.X, b.X) })
	return points, rows - len(points), err
}

// histogram has the engine count, so the result may be of any size.
func histogram(ctx context.Context, frame *dataframe.Frame, x dataframe.Column) ([]plot.Point, error) {
	values := frame.Select(x.As("x")).Filter(finite(fn.Col("x")))
	span, err := dataframe.First[struct {
		Low, High *float64
		Whole     *bool
	}](ctx, values.Agg(fn.Min("x").As("low"), fn.Max("x").As("high"), fn.Expr("every(x = rint(x)) AS whole")))
	if err != nil || span.Low == nil {
		return nil, err
	}
	if math.IsInf(*span.High-*span.Low, 0) {
		return nil, errors.New("the numbers lie too far apart to plot")
	}
	width := plot.Step(*span.High-*span.Low, mostBins)
	if *span.Whole {
		width = max(width, 1)
	}
	const slack = 1e-9 // 0.3 / 0.1 falls just short of 3
	first := math.Floor(*span.Low/width + slack)
	bins, err := dataframe.Collect[struct{ Bin, Count int64 }](ctx,
		values.GroupBy(fn.Floor(fn.Col("x").Div(width).Add(slack).Sub(first)).As("bin")).Count())
	var points []plot.Point
	for _, bin := range bins {
		for int64(len(points)) <= bin.Bin {
			low := (first + float64(len(points))) * width
			label := plot.Number(low)
			if !*span.Whole || width > 1 {
				label += " to <" + plot.Number(low+width)
			}
			points = append(points, plot.Point{Label: label})
		}
		points[max(bin.Bin, 0)].Y += float64(bin.Count)
	}
	return points, err
}
