package settings

import (
	"errors"
	"fmt"
	"time"
)

// The settings of a cluster.
var (
	ClusterSecret = declare(longSecret, Declaration{
		Name: "cluster.secret", Secret: true,
		Doc: "The secret that all members of a cluster share. It has at least 32 characters. By default a random secret is " +
			"kept in the user's config folder.",
	})
	ClusterWait = declare(atLeast(0), Declaration{
		Name: "cluster.wait", Default: "30s", Process: true,
		Doc: "How long a query waits for an executor when none is left, before it fails.",
	})
	ClusterTimeout = declare(atLeast(time.Second), Declaration{
		Name: "cluster.timeout", Default: "10s", Process: true,
		Doc: "How long an executor may be silent before its work goes to others.",
	})
	ClusterDrain = declare(atLeast(0), Declaration{
		Name: "cluster.drain", Default: "20s", Process: true,
		Doc: "How long an executor that is leaving, and has finished its tasks, still serves their output.",
	})
	ClusterCompression = declare(oneOf("auto", "lz4", "zstd", "none"), Declaration{
		Name: "cluster.compression", Default: "auto",
		Doc: "The codec of shuffles: lz4, zstd, none or auto. With auto, it is lz4, except between processes that have the " +
			"same IP address.",
	})
	ClusterFanIn = declare(between(2, 1<<20), Declaration{
		Name: "cluster.fan_in", Default: "32",
		Doc: "The most partial results of a global aggregate or a top-N that one task merges.",
	})
	DriverStageSize = declare(ParseSize, Declaration{
		Name: "cluster.driver_stage_size", Default: "4MB",
		Doc: "A stage of one task that reads less than this runs on the driver, which is quicker. 0 sends even those to executors.",
	})
)

func longSecret(s string) (string, error) {
	if len(s) < 32 {
		return "", errors.New("want at least 32 characters")
	}
	return s, nil
}

func atLeast(least time.Duration) func(string) (time.Duration, error) {
	return func(s string) (time.Duration, error) {
		d, err := time.ParseDuration(s)
		if err != nil || d < least {
			return 0, fmt.Errorf("want a time such as 30s, of at least %s", least)
		}
		return d, nil
	}
}
