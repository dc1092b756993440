// Package peer lets the processes of a cluster find each other, and talk only with those that hold its secret.
package peer

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

// Identity is what a process needs to be accepted in a cluster.
type Identity struct {
	Version   Version
	gossipKey []byte
	tls       *tls.Config // for both ends
}

// errWrongSecret reaches callers only as text inside gRPC's errors.
var errWrongSecret = errors.New("the peer holds another cluster secret")

// NewIdentity derives the keys from cluster.secret, or else from the user's own secret, which it makes on first use.
func NewIdentity(values settings.Values) (*Identity, error) {
	secret := settings.ClusterSecret.Get(values)
	if !settings.ClusterSecret.IsSet(values) {
		var err error
		if secret, err = storedSecret(); err != nil {
			return nil, fault.New("CLUSTER_SECRET_UNAVAILABLE",
				"cannot keep a cluster secret in the config folder; set SHOAL_CLUSTER_SECRET: %w", err)
		}
	}
	keys, err := hkdf.Key(sha256.New, []byte(secret), nil, "shoal cluster 1: gossip key, TLS key", 32+ed25519.SeedSize)
	if err != nil {
		return nil, err
	}
	config, err := mutualTLS(ed25519.NewKeyFromSeed(keys[32:]))
	return &Identity{Version: ownVersion(), gossipKey: keys[:32], tls: config}, err
}

// mutualTLS has each end prove that it holds key. No authority, name or clock is involved.
func mutualTLS(key ed25519.PrivateKey) (*tls.Config, error) {
	public := key.Public().(ed25519.PublicKey)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, key)
	return &tls.Config{
		MinVersion:             tls.VersionTLS13,
		Certificates:           []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		ClientAuth:             tls.RequireAnyClientCert,
		InsecureSkipVerify:     true, // VerifyConnection pins the key in place of a chain
		SessionTicketsDisabled: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || !public.Equal(state.PeerCertificates[0].PublicKey) {
				return errWrongSecret
			}
			return nil
		},
	}, err
}

func storedSecret() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "shoal", "cluster.secret")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = createSecret(path); err == nil || errors.Is(err, fs.ErrExist) {
			text, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return "", err
	}
	secret := strings.TrimSpace(string(text))
	if _, err := (settings.Values{}).With(settings.ClusterSecret.Name, secret); err != nil {
		return "", errors.New(path + " must hold at least 32 characters")
	}
	return secret, nil
}

// createSecret makes the file appear whole, so that processes that start together agree on one secret.
func createSecret(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".secret") // with mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(rand.Text() + rand.Text() + "\n")
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Link(file.Name(), path)
}
