package cell

import (
	"context"
	"errors"
	"fmt"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/plot"
	"github.com/shoal-engine/shoal/dataframe"
)

// files is %files: a histogram of file sizes.
func (e *Engine) files(ctx context.Context, argument string) error {
	var buckets []dataframe.SizeBucket
	var target int64
	if argument == "" {
		write, ok := e.lastQuery(func(q dataframe.QueryState) bool { return q.TargetFileSize > 0 && q.Err == nil })
		if !ok {
			return errors.New("nothing has been written yet; %files also takes a path or a table")
		}
		var sizes []int64
		for _, file := range write.Report.Files {
			sizes = append(sizes, file.Size)
		}
		buckets, target = dataframe.BucketSizes(sizes), write.TargetFileSize
	} else {
		frame, err := e.source(ctx, argument)
		if err != nil {
			return err
		}
		inspection, err := frame.Inspect(ctx)
		if err != nil {
			return err
		}
		buckets, target = inspection.Sizes, inspection.TargetSize
	}
	chart := plot.Chart{Kind: plot.Histogram, XTitle: "size", YTitle: "files"}
	var files, bytes int64
	for _, bucket := range buckets {
		files, bytes = files+int64(bucket.Files), bytes+bucket.Bytes
		chart.Points = append(chart.Points, plot.Point{Label: "< " + dataframe.FormatSize(bucket.Below), Y: float64(bucket.Files)})
	}
	if files > 0 {
		// The SVG chart extends to the target size, to show how far the files are from it.
		wide := chart
		for below := 2 * buckets[len(buckets)-1].Below; below/2 < target && below > 0; below *= 2 {
			wide.Points = append(wide.Points, plot.Point{Label: "< " + dataframe.FormatSize(below)})
		}
		e.showChart(chart, wide)
	}
	noun := "files"
	if files == 1 {
		noun = "file"
	}
	e.showText(fmt.Sprintf("%d %s, %s in all; the target is %s a file", files,
		noun, dataframe.FormatSize(bytes), dataframe.FormatSize(target)))
	return nil
}
