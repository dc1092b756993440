package structs_test

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/structs"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

type cents struct{ n int64 }

func (c cents) Value() (driver.Value, error) { return fmt.Sprintf("%d.%02d", c.n/100, c.n%100), nil }

func (c *cents) Scan(x any) error {
	var decimalAsInteger, part int64
	_, err := fmt.Sscanf(fmt.Sprint(x), "%d.%d", &decimalAsInteger, &part)
	c.n = 100*decimalAsInteger + part
	return err
}

type audit struct {
	CreatedAt time.Time
	UserIDs   []int32
}

type point struct{ X, Y float32 }

type order struct {
	audit
	ID       uint64
	Amount   string    `shoal:"amount,decimal(18,2)"`
	Fee      cents     `shoal:",decimal(9,2)"`
	Rate     *big.Rat  `shoal:",decimal(30,4)"`
	Day      time.Time `shoal:"day,date"`
	Small    int       `shoal:",tinyint"`
	Note     *string
	Paid     sql.NullBool
	Count    sql.Null[int16]
	Took     time.Duration
	Raw      []byte
	Hash     [2]byte
	HTTPPeer netip.Addr
	Route    []*point
	Corners  [2]point
	Tags     map[string][]string
	Skipped  chan int `shoal:"-"`
}

func collect[T any](schema types.Schema, batches ...*vector.Batch) ([]T, error) {
	d, err := structs.NewRowDecoder(reflect.TypeFor[T](), schema, time.UTC)
	var rows []T
	for i := 0; i < len(batches) && err == nil; i++ {
		err = d.Append(reflect.ValueOf(&rows).Elem(), batches[i])
	}
	return rows, err
}

func TestRoundTrip(t *testing.T) {
	var rows []order
	for i := range vector.BatchRows + 10 {
		row := order{Amount: "0.00", Day: time.Date(1969, 12, 31, 0, 0, 0, 0, time.UTC), audit: audit{CreatedAt: time.Time{}.UTC()}}
		if i%3 > 0 {
			row.audit = audit{time.UnixMicro(int64(i) - 7).UTC(), []int32{}}
			row.ID, row.Amount, row.Fee, row.Rate, row.Small = math.MaxUint64-uint64(i), "-1234567890123456.78", cents{int64(i)}, big.NewRat(int64(2*i+1), 8), -128
			row.Note, row.Paid, row.Count = new(fmt.Sprint("é", i)), sql.NullBool{Valid: true}, sql.Null[int16]{V: int16(i), Valid: true}
			row.Took, row.Raw, row.Hash, row.HTTPPeer = -time.Hour, []byte{}, [2]byte{1, 2}, netip.MustParseAddr("::1")
			row.Route = []*point{{1.5, float32(i)}, nil}
			row.Corners = [2]point{{1, 2}, {3, 4}}
			row.Tags = map[string][]string{"b": {"", "x"}, "a": nil}
		}
		rows = append(rows, row)
	}
	schema, batches, err := structs.ToBatches(reflect.ValueOf(rows))
	if err != nil {
		t.Fatal(err)
	}
	const want = "created_at timestamp, user_ids array<int>, id decimal(20,0), amount decimal(18,2), fee decimal(9,2), rate decimal(30,4), " +
		"day date, small tinyint, note string, paid boolean, count smallint, took interval day to second, raw binary, hash binary, " +
		"http_peer string, route array<struct<x:float,y:float>>, corners array<struct<x:float,y:float>>, tags map<string,array<string>>"
	if schema.String() != want {
		t.Errorf("schema %s", schema)
	}
	got, err := collect[*order](schema, batches...)
	if err != nil || len(got) != len(rows) {
		t.Fatal(len(got), err)
	}
	for i, row := range got {
		if row.Rate != nil && row.Rate.Cmp(rows[i].Rate) == 0 {
			row.Rate = rows[i].Rate
		}
		if !reflect.DeepEqual(*row, rows[i]) {
			t.Fatalf("row %d is %+v, want %+v", i, *row, rows[i])
		}
	}
}

func one[T any](t types.Type, x vector.Value) string {
	constant := new(vector.Vector)
	constant.Repeat(vector.Of(t, x), vector.NewDictID(), 1)
	rows, err := collect[T](types.Schema{{Name: "OrderedAt", Type: t}}, &vector.Batch{Len: 1, Columns: []*vector.Vector{constant}})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(rows[0])
}

func stored[T any](x T) string {
	schema, batches, err := structs.ToBatches(reflect.ValueOf([]T{x}))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(schema, ": ", structs.Natural(batches[0].Columns[0], 0, nil))
}

func literal(x any) string {
	t, value, err := structs.Literal(x)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(t, ": ", structs.Natural(vector.Of(t, value), 0, nil))
}

func TestSingleValues(t *testing.T) {
	type tree struct{ Next *tree }
	type price struct {
		P float64 `shoal:"p,decimal(4,2)"`
	}
	type local struct {
		T time.Time `shoal:"t,date"`
	}
	money := func(n int64) vector.Value { return vector.Value{Wide: vector.Wide(n)} }
	for _, c := range [][2]string{
		{one[struct{ Ordered_at int8 }](types.Long, vector.Value{Int: 127}), "{127}"},
		{one[int8](types.Long, vector.Value{Int: 128}), `[CAST_OVERFLOW] column "OrderedAt" is 128`},
		{one[uint64](types.Long, vector.Value{Int: -1}), "[CAST_OVERFLOW]"},
		{one[int](types.Decimal(9, 2), money(-300)), "-3"},
		{one[int](types.Decimal(9, 2), money(301)), "[CAST_OVERFLOW]"},
		{one[float64](types.Decimal(9, 2), money(301)), "3.01"},
		{one[float64](types.Long, vector.Value{Int: 1<<53 + 1}), "[CAST_OVERFLOW]"},
		{one[float32](types.Double, vector.Value{Float: 1e300}), "[CAST_OVERFLOW]"},
		{one[string](types.Decimal(20, 10), money(1)), "0.0000000001"},
		{one[string](types.String, vector.Null), "[NOT_NULL_ASSERT_VIOLATION]"},
		{one[*string](types.Null, vector.Null), "<nil>"},
		{one[int](types.Double, vector.Value{}), "[CANNOT_UP_CAST_DATATYPE]"},
		{one[struct{ OrderAt int }](types.Int, vector.Value{}), `[UNRESOLVED_COLUMN] no column "order_at"`},
		{one[map[string]any](types.Int, vector.Value{Int: 4}), "map[OrderedAt:4]"},
		{stored(price{1.005}), "p decimal(4,2): 1.01"},
		{stored(price{100}), "[CAST_INVALID_INPUT]"},
		{stored(local{time.Date(2024, 3, 1, 0, 30, 0, 0, time.FixedZone("", 3600))}), "t date: 2024-03-01 "},
		{stored(tree{}), "[CIRCULAR_CLASS_REFERENCE]"},
		{stored(struct{ F func() }{}), "[ENCODER_NOT_FOUND]"},
		{literal(7), "int: 7"},
		{literal(1 << 40), "bigint: "},
		{literal([]any{1, nil, int64(2)}), "array<bigint>: [1 <nil> 2]"},
		{literal([]any{1, "x"}), "[DATATYPE_MISMATCH"},
		{literal((*int32)(nil)), "int: <nil>"},
		{literal(cents{150}), "string: 1.50"},
	} {
		if !strings.HasPrefix(c[0], c[1]) {
			t.Errorf("got %q, want it to start with %q", c[0], c[1])
		}
	}
}
