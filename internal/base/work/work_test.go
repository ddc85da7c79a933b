package work

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAPanicBecomesAnError(t *testing.T) {
	panics := func(int, int) error { panic("boom") }
	_, supervised := Supervise(WithPoll(t.Context(), func() error { return nil }), func(context.Context) (int, error) { panic("boom") })
	for _, err := range []error{Each(t.Context(), 1, 5, panics), Each(t.Context(), 3, 5, panics), new(Crew).Each(t.Context(), 3, 5, panics), supervised} {
		if err == nil || !strings.Contains(err.Error(), "boom") {
			t.Errorf("got %v", err)
		}
	}
}

func TestACrewDoesEachJobOnceAndKeepsItsWorkersApart(t *testing.T) {
	var crew Crew
	for call := range 2000 {
		threads, times := 1+call%5, make([]int, call%9)
		ofWorker := make([]int, threads) // unguarded, so the race detector sees a worker that is shared
		err := crew.Each(t.Context(), threads, len(times), func(worker, i int) error {
			times[i]++
			ofWorker[worker]++
			if call%500 == 0 {
				time.Sleep(5 * patience)
			}
			return nil
		})
		if err != nil || slices.ContainsFunc(times, func(n int) bool { return n != 1 }) {
			t.Fatalf("call %d did its jobs %v times: %v", call, times, err)
		}
	}
}
