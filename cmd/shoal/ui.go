package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
	"github.com/shoal-engine/shoal/dataframe"
)

// executionPage is the page of any command's queries.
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
		a.note("The execution page is at %s", url)
	}
	return []dataframe.Option{dataframe.OnQuery(p.log.Record)}, nil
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
		err = page.Save(p.file, p.log.Queries())
	}
	if p.server != nil {
		err = errors.Join(err, p.server.Close())
	}
	return err
}
