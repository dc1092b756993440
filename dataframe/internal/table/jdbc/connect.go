package jdbc

import (
	stdsql "database/sql"
	"sync"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/io/database"
	"github.com/shoal-engine/shoal/io/format"
)

// keyring holds the passwords of the tables that a session has defined, by account, since the catalog must not.
type keyring struct {
	mutex   sync.Mutex
	secrets map[string]map[string]string
}

func (k *keyring) keep(address database.Address) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.secrets == nil {
		k.secrets = map[string]map[string]string{}
	}
	if len(address.Secrets) > 0 {
		k.secrets[address.Account()] = address.Secrets
	}
}

// complete gives an address that has no secrets those of its account.
func (k *keyring) complete(address *database.Address) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if len(address.Secrets) == 0 {
		address.Secrets = k.secrets[address.Account()]
	}
}

// KeepSecrets implements [table.Pathless].
func (jdbcFormat) KeepSecrets(st *session.Statement, options format.Options) (format.Options, error) {
	address, err := database.ParseAddress(options)
	if err == nil {
		session.Cache[keyring](st.Session).keep(address)
	}
	return address.Public, err
}

// connect returns a pool of connections to the database that some options name. It closes when the statement ends.
func connect(st *session.Statement, options format.Options) (*stdsql.DB, error) {
	address, err := database.ParseAddress(options)
	if err != nil {
		return nil, err
	}
	session.Cache[keyring](st.Session).complete(&address)
	return address.Connect(st.Context)
}
