package keys

import "github.com/shoal-engine/shoal/internal/parallel"

// fillArray fills an array of ids plus 1, and sets the id of each row. keysOf gives the rows' places in the array.
func fillArray(team parallel.Team, array, ids []int32, keysOf func(from int, keys []uint64)) {
	buckets := parallel.Divide(team, len(ids), parallel.ShiftFor(len(array)), func(from int, keys []uint64) {
		keysOf(from, keys)
		numberRows(ids[from:from+len(keys)], from)
	})
	buckets.Each(team, func(_ int, keys []uint64, rows []int32) {
		for i, key := range keys {
			if array[key] == 0 {
				array[key] = rows[i] + 1
			} else {
				ids[rows[i]] = array[key] - 1
			}
		}
	})
}

// numberRows gives each row its own number as its id, which is right unless its key has come before.
func numberRows[ID int32 | int64](ids []ID, first int) {
	for i := range ids {
		ids[i] = ID(first + i)
	}
}

// inserter puts rows into a hash table by linear probing, and returns how many. It stops at a row whose probe would reach
// the slot end.
type inserter func(keys []uint64, rows []int32, end int) (inserted int)

// wrapAround is an end that no probe reaches, so that probes go on from the last slot to the first.
const wrapAround = 0

// fillSlots fills a hash table whose buckets each lead to one region. A probe must not leave its region, so the rows
// of the few keys that find no slot there are inserted afterwards.
func fillSlots(team parallel.Team, buckets *parallel.Buckets, slots int, insert inserter) {
	var overflows [parallel.BucketCount]struct {
		keys []uint64
		rows []int32
	}
	regionSlots := 1 << parallel.ShiftFor(slots)
	buckets.Each(team, func(bucket int, keys []uint64, rows []int32) {
		overflow := &overflows[bucket]
		for len(keys) > 0 {
			inserted := insert(keys, rows, (bucket+1)*regionSlots)
			if inserted == len(keys) {
				return
			}
			overflow.keys = append(overflow.keys, keys[inserted])
			overflow.rows = append(overflow.rows, rows[inserted])
			keys, rows = keys[inserted+1:], rows[inserted+1:]
		}
	})
	for _, overflow := range overflows {
		insert(overflow.keys, overflow.rows, wrapAround)
	}
}
