package cluster

import (
	"crypto/rand"
	"sync"
)

// Tenant is one of several sessions that share an engine. Tenants get equal turns on the slots, in this process and
// on executors, however many queries each of them runs. The nil Tenant has the engine to itself.
// A Tenant is safe for concurrent use.
type Tenant struct {
	name   string
	shares sync.Map // from each pool to the tenant's share of it
}

// NewTenant makes a tenant that differs from all others.
func NewTenant() *Tenant { return &Tenant{name: rand.Text()} }

// Name tells the tenant from others on an executor.
func (t *Tenant) Name() string {
	if t == nil {
		return ""
	}
	return t.name
}

// shareOf gives the tenant's way into a pool, through which at most limit permits are held or awaited at a time.
func (t *Tenant) shareOf(pool *Slots, limit int) *Slots {
	if t == nil {
		return pool
	}
	share, _ := t.shares.LoadOrStore(pool, &Slots{taken: make(chan struct{}, limit), parent: pool})
	return share.(*Slots)
}

// Slots gives the slots on which the query's workers run in this process.
func (q Query) Slots() (*Slots, error) {
	pool, err := SlotsFor(q.Settings)
	if err != nil {
		return nil, err
	}
	return q.Tenant.shareOf(pool, pool.Size()), nil
}
