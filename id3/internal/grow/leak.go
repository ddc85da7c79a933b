package grow

import "github.com/sqlite-dtree/sqlite-dtree/id3/internal/split"

// Decides reports whether a feature alone gives every row's label, by a rule
// too simple to be chance: a label for each of a few values, a range of values
// for each class, or a number that only rises or only falls with it.
func (s *Sample) Decides(feature int) bool {
	list := s.lists[feature]
	label := func(e split.Entry) float64 { return s.table.Label.Values.At(int(s.rows[e.Row])) }
	values, rises, falls := 0, 0, 0
	for i := 0; i < len(list) && values <= len(list)/10; i = split.RunEnd(list, i) {
		values++
	}
	isSimple := func() bool {
		if s.table.Classes == nil {
			return values <= len(list)/10 || rises == 0 || falls == 0
		}
		return values <= len(list)/10 || rises+falls < len(s.table.Label.Categories)
	}
	for i := 1; i < len(list) && isSimple(); i++ {
		before, now := label(list[i-1]), label(list[i])
		switch {
		case list[i].Rank == list[i-1].Rank && now != before:
			return false
		case now > before:
			rises++
		case now < before:
			falls++
		}
	}
	return rises+falls > 0 && isSimple()
}
