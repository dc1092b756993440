package backfill

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/internal/text"
)

// Flags are the command-line flags of a backfill.
type Flags struct {
	options              Options
	from, to, start, end string
}

// NewFlags adds the flags to a set.
func NewFlags(set *flag.FlagSet) *Flags {
	f := new(Flags)
	set.StringVar(&f.from, "from", "", "the first `date`")
	set.StringVar(&f.to, "to", "", "the last `date`; by default the first")
	set.StringVar(&f.start, "start", "", "in place of --from, the first `timestamp`")
	set.StringVar(&f.end, "end", "", "in place of --to, the `timestamp` just after the range")
	set.StringVar((*string)(&f.options.Every), "every", string(Day), "the length of an interval: hour, day or month")
	set.IntVar(&f.options.Parallel, "parallel", defaultParallel, "how many intervals run at once")
	set.BoolVar(&f.options.Sequential, "sequential", false, "run the intervals in order, and stop at the first failure")
	set.IntVar(&f.options.Retries, "retries", 0, "how often to try a failed interval again")
	set.BoolVar(&f.options.Restart, "restart", false, "compute every interval, even if an earlier run is unfinished")
	set.BoolVar(&f.options.MissingOnly, "missing-only", false, "leave the intervals that have rows")
	set.BoolVar(&f.options.AllowEmpty, "allow-empty", false, "go on even if that would clear the whole range")
	set.BoolVar(&f.options.DryRun, "dry-run", false, "list what would run, and change nothing")
	return f
}

// Options reads the parsed flags, with times in the session's zone. An error is a mistake on the command line.
func (f *Flags) Options(s *dataframe.Session) (Options, error) {
	options := f.options
	zone, err := zoneOf(s)
	switch {
	case err != nil:
	case f.from != "" && f.start == "" && f.end == "":
		if options.Start, options.End, err = dates(f.from, cmp.Or(f.to, f.from), zone); err == nil && options.Every == Month {
			err = wholeMonths(options.Start, &options.End)
		}
	case f.from == "" && f.to == "" && f.start != "" && f.end != "":
		start, okStart := text.ParseTimestamp([]byte(f.start), zone)
		end, okEnd := text.ParseTimestamp([]byte(f.end), zone)
		options.Start, options.End = time.UnixMicro(start), time.UnixMicro(end)
		if !okStart || !okEnd {
			err = errors.New("--start and --end want timestamps such as 2024-01-31T06:00:00Z")
		}
	default:
		err = errors.New("give --from and --to, or else --start and --end")
	}
	if err == nil {
		_, err = splitRange(options.Start.In(zone), options.End.In(zone), options.Every)
	}
	return options, err
}

func dates(from, to string, zone *time.Location) (start, end time.Time, err error) {
	first, badFirst := time.Parse(time.DateOnly, from)
	last, badLast := time.Parse(time.DateOnly, to)
	if badFirst != nil || badLast != nil {
		return start, end, errors.New("--from and --to want dates such as 2024-01-31")
	}
	return dayStart(first.Year(), first.Month(), first.Day(), zone), dayStart(last.Year(), last.Month(), last.Day()+1, zone), nil
}

// wholeMonths takes in all of the month that --to falls in. Half a month would replace a month's total with half of it.
func wholeMonths(start time.Time, end *time.Time) error {
	if start.Day() != 1 {
		return errors.New("with --every month, --from must be the first of a month")
	}
	if end.Day() != 1 {
		*end = dayStart(end.Year(), end.Month()+1, 1, end.Location())
	}
	return nil
}

// Line is a line of progress.
func (o Outcome) Line(ended, all int) string {
	if o.Err != nil {
		return fmt.Sprintf("[%d/%d] %s failed: %v", ended, all, o.Interval, o.Err)
	}
	return fmt.Sprintf("[%d/%d] %s: %d rows in %s", ended, all, o.Interval, o.Rows, o.Elapsed.Round(time.Millisecond))
}

// Main makes a program of a job, with the flags and the exit statuses of shoal backfill. It does not return.
// The session reads shoal.yaml and SHOAL_* variables.
func Main(job Job, options ...dataframe.Option) {
	flags := NewFlags(flag.CommandLine)
	format := flag.String("format", "table", "print the summary as table, csv, jsonl or arrow")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status, err := runProgram(ctx, job, flags, *format, options)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}

func runProgram(
	ctx context.Context, job Job, flags *Flags, format string, sessionOptions []dataframe.Option,
) (status int, err error) {
	s, err := dataframe.Open(ctx, append([]dataframe.Option{dataframe.FromEnvironment()}, sessionOptions...)...)
	if err != nil {
		return 1, err
	}
	defer s.Close()
	options, err := flags.Options(s)
	if err != nil {
		return 2, err
	}
	options.OnNote = func(note string) { fmt.Fprintln(os.Stderr, note) }
	options.OnOutcome = func(o Outcome, ended, all int) { options.OnNote(o.Line(ended, all)) }
	report, err := Run(ctx, s, job, options)
	if report != nil {
		printing := dataframe.PrintOptions{Format: format, GuardFormulas: true}
		_, unprinted := report.Summary(s).Print(context.WithoutCancel(ctx), os.Stdout, printing)
		err = errors.Join(err, unprinted)
	}
	if err != nil {
		return 1, err
	}
	return 0, nil
}
