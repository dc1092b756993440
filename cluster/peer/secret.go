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
	"math/big"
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
		if secret, _, err = settings.StoredSecret(settings.ClusterSecret); err != nil {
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
