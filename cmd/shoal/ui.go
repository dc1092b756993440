package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/terminal"
	"github.com/shoal-engine/shoal/dataframe"
)

func init() { commands = append(commands, uiCommand) }

func uiCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "ui FOLDER",
		Short: "Serve the execution page of the reports that the setting reports.dir has kept",
		Long: "Serve the execution page of the reports that the setting reports.dir has kept, until stopped.\n" +
			"With --ui-file, save the page instead.",
		Example: "  shoal ui reports/",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := page.OpenFolder(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if a.ui.file != "" {
				return page.Save(cmd.Context(), a.ui.file, folder)
			}
			server, err := page.Serve(folder, a.ui.port)
			if err != nil {
				return err
			}
			a.cleanups = append(a.cleanups, server.Close)
			if err := a.announcePage(server.URL); err != nil {
				return err
			}
			<-cmd.Context().Done()
			return nil
		},
	}
}

// executionPage is the page of any command's statements.
type executionPage struct {
	wanted bool
	port   int
	file   string
	record bool // even if no flag asks, since a notebook may later

	// portIsShared is set for Jupyter's kernels, which all get the same flags. One that finds the port taken uses any other.
	portIsShared bool

	log    page.Log
	server *page.Server
}

func (p *executionPage) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&p.wanted, "ui", false, "serve the execution page on loopback while the command runs")
	flags.IntVar(&p.port, "ui-port", 0, "the `port` of the execution page; by default any that is free")
	flags.StringVar(&p.file, "ui-file", "", "save the execution page to this HTML `file` when the command ends")
}

// openPage gives the options by which a session feeds the page, and serves that if --ui asks.
func (a *app) openPage() ([]dataframe.Option, error) {
	p := &a.ui
	if !p.wanted && !p.record && p.file == "" {
		return nil, nil
	}
	a.cleanups = append(a.cleanups, p.close)
	if p.wanted {
		url, err := p.serve()
		if err != nil {
			return nil, err
		}
		if err := a.announcePage(url); err != nil {
			return nil, err
		}
	}
	return []dataframe.Option{dataframe.OnStatement(p.log.Record)}, nil
}

// announcePage prints the page's address. The address holds the token, and more people may read a log than may see or
// cancel statements. So where standard error is a log, the address goes into a file that only its owner can read.
func (a *app) announcePage(url string) error {
	if !a.logging.isWanted() || terminal.Is(a.stderr) {
		fmt.Fprintln(a.stderr, "The execution page is at", url) // A note might mask the token.
		return nil
	}
	file, err := os.CreateTemp("", "shoal-page-*.txt") // with mode 0600
	if err != nil {
		return fmt.Errorf("cannot keep the address of the execution page: %w", err)
	}
	a.cleanups = append(a.cleanups, func() error {
		_ = os.Remove(file.Name()) // The system may have removed it during a long run.
		return nil
	})
	_, err = fmt.Fprintln(file, url)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	a.note("The address of the execution page is in %s", file.Name())
	return nil
}

func (p *executionPage) serve() (url string, err error) {
	if p.server == nil {
		p.server, err = page.Serve(&p.log, p.port)
	}
	if err != nil && p.portIsShared {
		p.server, err = page.Serve(&p.log, 0)
	}
	if err != nil {
		return "", err
	}
	return p.server.URL, nil
}

func (p *executionPage) close() (err error) {
	if p.file != "" {
		err = page.Save(context.Background(), p.file, &p.log)
	}
	if p.server != nil {
		err = errors.Join(err, p.server.Close())
	}
	return err
}
