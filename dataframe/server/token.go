package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"os"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

// shortestPublicToken is for a server beyond loopback, where anybody may try to guess the token.
const shortestPublicToken = 16

// findToken returns the token that the user chose, or else a stored one and its file.
func findToken(values settings.Values) (token, file string, err error) {
	if token = cmp.Or(settings.ServeToken.Get(values), os.Getenv("SHOAL_SERVE_TOKEN")); token != "" {
		return token, "", nil
	}
	token, file, err = settings.StoredSecret(settings.ServeToken)
	if err != nil {
		return "", "", fault.New("CONNECT_TOKEN_UNAVAILABLE", "cannot keep a token in the config folder; set SHOAL_SERVE_TOKEN: %w", err)
	}
	return token, file, nil
}

// requireToken checks each call's headers, before any of its messages is read and whatever method it names.
func (s *server) requireToken(token string) tap.ServerInHandle {
	wanted := sha256.Sum256([]byte(token)) // To compare digests hides the token's length too.
	return func(ctx context.Context, call *tap.Info) (context.Context, error) {
		if headers := call.Header.Get("authorization"); len(headers) > 0 {
			scheme, presented, _ := strings.Cut(headers[0], " ")
			digest := sha256.Sum256([]byte(presented))
			if strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(digest[:], wanted[:]) == 1 {
				return ctx, nil
			}
		}
		s.counters.refused.Add(1)
		return nil, status.Error(codes.Unauthenticated, "the token is missing or wrong; connect to sc://localhost:PORT/;token=TOKEN")
	}
}
