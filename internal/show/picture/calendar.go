package picture

import (
	"time"
)

// A period is a round step of the calendar or the clock.
type period struct {
	months int
	length time.Duration // if it is not months
	layout string
}

var periods = func() (list []period) {
	add := func(unit time.Duration, layout string, counts ...int) {
		for _, count := range counts {
			list = append(list, period{length: time.Duration(count) * unit, layout: layout})
		}
	}
	add(time.Millisecond, "15:04:05.000", 1, 2, 5, 10, 20, 50, 100, 200, 500)
	add(time.Second, time.TimeOnly, 1, 2, 5, 10, 15, 30)
	add(time.Minute, "15:04", 1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)
	add(24*time.Hour, "Jan 2", 1, 2, 4, 7, 14)
	for _, months := range []int{1, 2, 3, 6} {
		list = append(list, period{months: months, layout: "Jan 2006"})
	}
	for _, years := range []int{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000} {
		list = append(list, period{months: 12 * years, layout: "2006"})
	}
	return list
}()

// within lists the starts of the period between two times, up to one more than the most.
func (p period) within(low, high time.Time, most int) (starts []time.Time) {
	at := low.Truncate(p.length) // weeks start on Mondays, as the year 1 did
	if p.months > 0 {
		months := 12*low.Year() + int(low.Month()) - 1
		at = time.Date(0, time.Month(1+months-months%p.months), 1, 0, 0, 0, 0, time.UTC)
	}
	for ; !at.After(high) && len(starts) <= most; at = at.Add(p.length).AddDate(0, p.months, 0) {
		if !at.Before(low) {
			starts = append(starts, at)
		}
	}
	return starts
}

// dateTicks takes the shortest period that gives few enough, unless the next gives under two. The first tick also says the day or the year.
func (a *axis) dateTicks(most float64) (ticks []tick) {
	const wideLabels = 2 // which leave room for fewer ticks
	low, high := time.UnixMilli(int64(a.low)).UTC(), time.UnixMilli(int64(a.high)).UTC()
	for i, p := range periods {
		starts := p.within(low, high, int(most))
		if len(starts) > int(most)-wideLabels && len(periods[min(i+1, len(periods)-1)].within(low, high, 1)) > 1 {
			continue
		}
		for i, at := range starts {
			text, isClock := at.Format(p.layout), p.months == 0 && p.length < 24*time.Hour
			switch isMidnight := at.Equal(at.Truncate(24 * time.Hour)); {
			case isClock && isMidnight:
				text = at.Format("Jan 2")
			case isClock && i == 0:
				text = at.Format("Jan 2 ") + text
			case p.months == 0 && i == 0:
				text += at.Format(", 2006")
			}
			ticks = append(ticks, tick{a.at(float64(at.UnixMilli())), text})
		}
		break
	}
	return ticks
}
