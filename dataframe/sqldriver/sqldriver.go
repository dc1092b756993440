// Package sqldriver registers Shoal as the database/sql driver "shoal":
//
//	import _ "github.com/shoal-engine/shoal/dataframe/sqldriver"
//
//	db, err := sql.Open("shoal", "warehouse=lake&time_zone=UTC")
//
// The data source name holds settings, in the form of a URL's query string, and may be empty.
// For a session with other options, such as a cluster or Go functions, use [dataframe.Session.Connector].
package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"net/url"

	"github.com/shoal-engine/shoal/dataframe"
)

func init() { sql.Register("shoal", shoalDriver{}) }

type shoalDriver struct{}

// OpenConnector starts the session that all the connections of one *sql.DB share.
func (shoalDriver) OpenConnector(name string) (driver.Connector, error) {
	settings, err := url.ParseQuery(name)
	if err != nil {
		return nil, fmt.Errorf("the data source name must be like key=value&key=value: %w", err)
	}
	var options []dataframe.Option
	for key := range settings {
		options = append(options, dataframe.Set(key, settings.Get(key)))
	}
	session, err := dataframe.Open(context.Background(), options...)
	if err != nil {
		return nil, err
	}
	return owner{session.Connector(), session}, nil
}

// Open serves a wrapper that does not know OpenConnector. A local session holds nothing between statements, so none need close it.
func (d shoalDriver) Open(name string) (driver.Conn, error) {
	connector, err := d.OpenConnector(name)
	if err != nil {
		return nil, err
	}
	return connector.Connect(context.Background())
}

// owner is a connector whose session closes with the *sql.DB.
type owner struct {
	driver.Connector
	session *dataframe.Session
}

func (owner) Driver() driver.Driver { return shoalDriver{} }
func (o owner) Close() error        { return o.session.Close() }
