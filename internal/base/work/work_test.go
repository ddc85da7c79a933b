package work

import (
	"context"
	"strings"
	"testing"
)

func TestAPanicBecomesAnError(t *testing.T) {
	panics := func(int, int) error { panic("boom") }
	_, supervised := Supervise(WithPoll(t.Context(), func() error { return nil }), func(context.Context) (int, error) { panic("boom") })
	for _, err := range []error{Each(t.Context(), 1, 5, panics), Each(t.Context(), 3, 5, panics), supervised} {
		if err == nil || !strings.Contains(err.Error(), "boom") {
			t.Errorf("got %v", err)
		}
	}
}
