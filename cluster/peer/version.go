package peer

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
)

const (
	module = "github.com/shoal-engine/shoal"
	// protocol changes with the messages, the plans or the hash of a partition key.
	protocol = "4"
	// unreleased is the release of a program that was built from a local copy of Shoal.
	unreleased = "devel"
)

// Version is a protocol and a release of Shoal, as in "2/v0.3.0".
type Version string

func ownVersion() Version {
	release := unreleased
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Replace == nil && strings.HasPrefix(m.Version, "v") {
				release = m.Version
			}
		}
	}
	return Version(protocol + "/" + release)
}

// accepts wants the same release, since two might hash or round differently, unless either is not known.
func (v Version) accepts(other Version) bool {
	ours, ourRelease, _ := strings.Cut(string(v), "/")
	theirs, theirRelease, _ := strings.Cut(string(other), "/")
	return ours == theirs && (ourRelease == theirRelease || ourRelease == unreleased || theirRelease == unreleased)
}

// Build identifies this program's code, and so that of its Go functions. If the program cannot be read, it matches no other.
var Build = sync.OnceValue(func() string {
	path, _ := os.Executable() // Open fails if this has
	if runtime.GOOS == "linux" {
		path = "/proc/self/exe" // even if the file has been replaced since
	}
	file, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return rand.Text()
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
})
