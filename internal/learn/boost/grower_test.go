package boost

import "testing"

func TestGrowersKeepTheThreadsBusy(t *testing.T) {
	for _, c := range []struct{ scores, threads, want int }{{1, 8, 1}, {20, 1, 1}, {20, 2, 2}, {3, 2, 1}, {3, 6, 3}, {5, 2, 2}, {20, 16, 8}} {
		if got := busiestGrowers(c.scores, c.threads, c.threads); got != c.want {
			t.Errorf("%d scores on %d threads have %d growers; want %d", c.scores, c.threads, got, c.want)
		}
	}
	if got := busiestGrowers(20, 16, 5); got != 5 {
		t.Errorf("with memory for 5 there are %d", got)
	}
}
