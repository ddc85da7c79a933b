package picture

import (
	"strings"
	"testing"
	"time"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

func TestDateTicksAreRoundAndSeveral(t *testing.T) {
	start := time.Date(2024, 2, 27, 3, 26, 40, 0, time.UTC)
	ticksOver := func(span time.Duration) (texts []string) {
		a := &axis{Feature: &schema.Feature{Kind: schema.Date}, low: float64(start.UnixMilli()), high: float64(start.Add(span).UnixMilli())}
		for _, tick := range a.ticks(6) {
			texts = append(texts, tick.text)
		}
		return texts
	}
	const day = 24 * time.Hour
	for span, want := range map[time.Duration]string{
		10 * time.Hour: "Feb 27 06:00|09:00|12:00", 3 * day: "Feb 28, 2024|Feb 29|Mar 1", 300 * day: "Apr 2024|Jul 2024|Oct 2024", 1200 * day: "2025|2026|2027",
	} {
		if got := strings.Join(ticksOver(span), "|"); got != want {
			t.Errorf("over %v the ticks are %s; want %s", span, got, want)
		}
	}
	for span := 10 * time.Millisecond; span < 60_000*day; span += span / 7 {
		if texts := ticksOver(span); len(texts) < 2 || len(texts) > 6 {
			t.Errorf("over %v the ticks are %q", span, texts)
		}
	}
}

func TestLongNamesKeepTheirEnds(t *testing.T) {
	long := strings.Repeat("a long name ", 9)
	if a, b := shorten(long+"= Yes", widestLabel), shorten(long+"= No", widestLabel); !strings.HasSuffix(a, "= Yes") || a == b || ems(a) > widestLabel+1.1 {
		t.Errorf("they are %q and %q", a, b)
	}
}
