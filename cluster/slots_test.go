package cluster

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestDriversGetEqualSharesHoweverManyWorkersTheyHave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		slots := NewSlots(2)
		var workers sync.WaitGroup
		seats := [2][]*slotLease{make([]*slotLease, 2), make([]*slotLease, 20)}
		for _, own := range seats {
			share := slots.Share()
			for i := range own {
				s := &slotLease{ctx: ctx, pool: share}
				own[i] = s
				workers.Go(func() {
					defer s.leave()
					for s.take(); s.yield() == nil; {
						time.Sleep(time.Millisecond)
					}
				})
			}
		}
		workers.Wait()
		for _, own := range seats {
			var ran time.Duration
			for _, s := range own {
				ran += s.ran
			}
			if ran < 9*time.Second || ran > 11*time.Second {
				t.Errorf("a driver with %d workers had %s of 20s", len(own), ran)
			}
		}
	})
}
