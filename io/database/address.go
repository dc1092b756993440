package database

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
)

// Address says where a PostgreSQL is, and how to sign in.
type Address struct {
	// Public is the options that named the database, without any secret. They may be shown and stored.
	Public format.Options
	// Secrets are the passwords, by the names of their parameters in a URL.
	Secrets map[string]string

	location   url.URL // without the user and the parameters
	parameters url.Values
}

var secretParameters = []string{"password", "sslpassword"}

// The error quotes nothing of the URL, since one that cannot be parsed may have its password anywhere.
var errBadURL = fault.New("INVALID_OPTION_VALUE", "the option url must be like jdbc:postgresql://host:5432/database or "+
	"postgresql://user@host/database, with special characters percent-encoded; PostgreSQL is the only database that it can name")

// ParseAddress reads the options of Spark's JDBC source that say where to connect.
func ParseAddress(options format.Options) (Address, error) {
	written, isJDBC := strings.CutPrefix(URLOption.Text(options), "jdbc:")
	parsed, err := url.Parse(written)
	if err != nil || parsed.Scheme != "postgresql" && parsed.Scheme != "postgres" {
		return Address{}, errBadURL
	}
	parameters, err := url.ParseQuery(parsed.RawQuery)
	// A password with a bare / ? or # ends the host early, and leaves its @ in a later part.
	misplaced := parsed.EscapedPath() + parsed.Opaque + strings.Join(slices.Collect(maps.Keys(parameters)), "")
	if err != nil || parsed.Fragment != "" || strings.Contains(misplaced, "@") {
		return Address{}, errBadURL
	}

	a := Address{Public: maps.Clone(options), Secrets: map[string]string{}, parameters: parameters}
	if password, given := parsed.User.Password(); given {
		a.Secrets["password"], parsed.User = password, url.User(parsed.User.Username())
	}
	for name := range parameters {
		if key := strings.ToLower(name); slices.Contains(secretParameters, key) {
			a.Secrets[key] = parameters.Get(name)
			parameters.Del(name)
		}
	}
	if len(a.Secrets) > 0 {
		parsed.RawQuery = parameters.Encode()
		a.Public[URLOption.Key()] = parsed.String()
		if isJDBC {
			a.Public[URLOption.Key()] = "jdbc:" + parsed.String()
		}
	}
	if password, given := passwordOption.Lookup(options); given {
		a.Secrets["password"] = password
		delete(a.Public, passwordOption.Key())
	}

	if parsed.User != nil {
		parameters.Set("user", parsed.User.Username())
	}
	for _, option := range connectionOptions {
		if value, given := option.Lookup(options); given {
			parameters.Set(option.Name, value)
		}
	}
	translateJDBC(parameters)
	a.location = url.URL{Scheme: "postgresql", Host: parsed.Host, Path: "/" + strings.TrimPrefix(parsed.Path, "/")}
	return a, nil
}

// jdbcParameters gives libpq's name for each of the JDBC driver's own parameters, or "" for one that only tunes that driver.
var jdbcParameters = map[string]string{
	"currentSchema": "search_path", "ApplicationName": "application_name", "connectTimeout": "connect_timeout",
	"reWriteBatchedInserts": "", "stringtype": "", "prepareThreshold": "", "defaultRowFetchSize": "", "tcpKeepAlive": "",
	"loginTimeout": "", "socketTimeout": "",
}

func translateJDBC(parameters url.Values) {
	for name, translated := range jdbcParameters {
		if translated != "" && parameters.Has(name) {
			parameters.Set(translated, parameters.Get(name))
		}
		parameters.Del(name)
	}
	if parameters.Has("ssl") && !strings.EqualFold(parameters.Get("ssl"), "false") && !parameters.Has("sslmode") {
		parameters.Set("sslmode", "verify-full") // That is what ssl=true means to the JDBC driver.
	}
	parameters.Del("ssl")
	if seconds := parameters.Get(queryTimeoutOption.Name); seconds != "" {
		parameters.Set("statement_timeout", seconds+"s")
	}
	parameters.Del(queryTimeoutOption.Name)
}

// Account identifies the server, the database and the user. It holds no secret.
func (a Address) Account() string {
	return a.location.String() + "?" + a.parameters.Encode()
}

func (a Address) libpqURL() *url.URL {
	parameters := maps.Clone(a.parameters)
	for name, secret := range a.Secrets {
		parameters.Set(name, secret)
	}
	complete := a.location
	complete.RawQuery = strings.ReplaceAll(parameters.Encode(), "+", "%20") // To libpq, a + is no space.
	return &complete
}
