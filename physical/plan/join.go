package plan

// Unpaired says when a row of one side is in a join's result by itself, not paired with a row of the other side.
type Unpaired uint8

// The cases.
const (
	Never       Unpaired = iota // as in an inner join
	IfUnmatched                 // the preserved side of an outer join, and the left side of an anti join
	IfMatched                   // the left side of a semi join
	Always                      // the left side of a mark join
)

// JoinSide is one input of a join.
type JoinSide struct {
	Input    int
	Keys     []int
	Unpaired Unpaired
}

// DropsUnmatched reports whether a row without a match has no bearing on the result.
func (s JoinSide) DropsUnmatched() bool { return s.Unpaired == Never || s.Unpaired == IfMatched }

var unpairedByKind = [...][2]Unpaired{
	Left: {IfUnmatched}, Right: {Never, IfUnmatched}, Full: {IfUnmatched, IfUnmatched},
	Semi: {IfMatched}, Anti: {IfUnmatched}, Mark: {Always}, Single: {IfUnmatched},
}

// Sides gives the side that is streamed and the one that the table is built on.
func (j *Join) Sides() (probe, build JoinSide) {
	left := JoinSide{0, j.LeftKeys, unpairedByKind[j.Kind][0]}
	right := JoinSide{1, j.RightKeys, unpairedByKind[j.Kind][1]}
	if j.BuildLeft {
		return right, left
	}
	return left, right
}

// YieldsPairs reports whether matching rows are in the result side by side.
func (j *Join) YieldsPairs() bool { return j.Kind != Semi && j.Kind != Anti && j.Kind != Mark }

// IsNullSafe reports whether NULL matches NULL in key k.
func (j *Join) IsNullSafe(k int) bool { return k < len(j.NullSafe) && j.NullSafe[k] }

func (k JoinKind) String() string {
	return [...]string{"inner", "left", "right", "full", "semi", "anti", "mark", "single"}[k]
}
