package regex

import (
	"testing"
	"time"
)

func TestTheSearchesInOneTextShareTheLimit(t *testing.T) {
	e, err := CompileExtended("(?=a)a")
	if err != nil {
		t.Fatal(err)
	}
	const text = "aa"
	first := e.First(text)
	e.started = e.started.Add(-SearchLimit - time.Second)
	if next := e.Next(text, first[0], first[1]); next != nil || e.Err == nil {
		t.Errorf("a search after the limit gives %v, %v", next, e.Err)
	}
	if again := e.First(text); again == nil || e.Err != nil {
		t.Errorf("the next text gives %v, %v", again, e.Err)
	}
}
