package predict

// forest is the voting that averages the trees' shares, or their scaled means.
type forest struct {
	*Model
	byShares
}

func (f forest) sums() int       { return max(1, len(f.Label.Categories)) }
func (f forest) placesKept() int { return len(f.Trees) }
func (forest) bytes() int        { return 0 }

// add adds a tree's answer at a place to a vote's sums.
func (f forest) add(sums []float64, t *Tree, at Place) {
	if t.values != nil {
		sums[0] += t.values[t.Node(at)] / f.Scale
	} else {
		t.addShares(t.Node(at), sums)
	}
}

func (f forest) predict(v *Vote, row []float64) {
	for _, t := range f.Trees {
		v.count(t, t.Reach(row))
		f.add(v.sums, t, v.at)
	}
}

// route counts each tree in every row's vote while that tree is in the cache.
func (f forest) route(b *Batch) {
	b.findKeys()
	clear(b.sums)
	clear(b.stops)
	width := f.sums()
	for i, t := range f.Trees {
		places := b.places[i*b.rows:][:b.rows]
		b.route(t, places)
		for row := 0; len(t.answers) > cachedNodes && row < len(places); row++ {
			b.touched += int32(t.answers[max(0, ^places[row])].class) // see prefetch
		}
		for row, at := range places {
			b.stops[row] += at.splits()
			f.add(b.sums[row*width:][:width], t, at)
		}
	}
}

func (f forest) fill(v *Vote, b *Batch, row int) {
	copy(v.sums, b.sums[row*len(v.sums):])
	v.voters, v.stops = len(f.Trees), int(b.stops[row])
}

func (f forest) number(v *Vote) float64         { return v.sums[0] / float64(v.voters) * f.Scale }
func (forest) share(v *Vote, class int) float64 { return v.sums[class] / float64(v.voters) }

// VoteOf is Vote among those trees of a forest that takesPart accepts.
func (b *Batch) VoteOf(v *Vote, row int, takesPart func(tree int) bool) {
	v.reset()
	f := b.model.voting.(forest)
	for i, t := range f.Trees {
		if takesPart(i) {
			v.count(t, b.places[i*b.rows+row])
			f.add(v.sums, t, v.at)
		}
	}
}
