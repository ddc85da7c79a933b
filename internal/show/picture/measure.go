package picture

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
)

// A picture cannot know the viewer's fonts, so text is measured generously,
// in ems: Chinese and emoji are a full em wide, and Latin letters about half.
func ems(text string) float64 {
	total, state := 0.0, -1
	for text != "" {
		var cluster string
		var cells int
		cluster, text, cells, state = uniseg.FirstGraphemeClusterInString(text, state)
		switch c := cluster[0]; {
		case cells > 1 && len(cluster) > 3:
			total += 1.3
		case cells > 1 || strings.Contains("mwMW%@…—", cluster):
			total += 1.02
		case strings.Contains("iljI.,:;'|! ", cluster):
			total += 0.32
		case strings.Contains("ftr()-/", cluster):
			total += 0.42
		case 'a' <= c && c <= 'z' || '0' <= c && c <= '9':
			total += 0.6
		default:
			total += 0.76
		}
	}
	return total
}

// Widths, in ems, past which text is cut short or wrapped.
const (
	widestName  = 16
	widestLabel = 11
	widestTitle = 40
)

// shorten cuts text to a width. It takes out the middle, as long names often differ only at their end.
func shorten(text string, width float64) string {
	const mostBytes = 400 // against endless combining marks
	if len(text) <= mostBytes && ems(text) <= width {
		return text
	}
	fitting := func(clusters []string, width float64) (count int) {
		for bytes := 0; count < len(clusters); count++ {
			width, bytes = width-ems(clusters[count]), bytes+len(clusters[count])
			if width < 0 || bytes > mostBytes/2 {
				break
			}
		}
		return count
	}
	start, end := clustersOf(text[:min(len(text), mostBytes)]), clustersOf(text[max(0, len(text)-mostBytes):])
	slices.Reverse(end)
	start, end = start[:fitting(start, 0.55*width)], end[:fitting(end, 0.45*width)]
	slices.Reverse(end)
	return strings.Join(start, "") + "…" + strings.Join(end, "")
}

// clustersOf lists what a reader takes for single characters.
func clustersOf(text string) (clusters []string) {
	for graphemes := uniseg.NewGraphemes(text); graphemes.Next(); {
		clusters = append(clusters, graphemes.Str())
	}
	return clusters
}

// wrap puts a list of values on as few lines of that width as it can.
func wrap(values []string, short shortNames, widestValue, width float64) []string {
	var lines []string
	for i, value := range values {
		value = short.of(value, widestValue)
		if i < len(values)-1 {
			value += ","
		}
		if last := len(lines) - 1; last >= 0 && ems(lines[last]+" "+value) <= width {
			lines[last] += " " + value
		} else {
			lines = append(lines, value)
		}
	}
	return lines
}

// shortNames are names cut to a width, and still all different.
type shortNames map[string]string

// shortenAll gives twice the width to names that would otherwise be cut to the same text.
func shortenAll(names []string, width float64) shortNames {
	short, taken := shortNames{}, map[string]bool{}
	for _, name := range names {
		short[name] = shorten(name, width)
		taken[short[name]] = true
	}
	if len(taken) < len(short) {
		return keepDifferences(names, 2*width)
	}
	return short
}

// keepDifferences keeps, of names that would be cut to the same text, the middle where they differ.
func keepDifferences(names []string, width float64) shortNames {
	alike, short := map[string][]string{}, shortNames{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		short[name] = shorten(name, width)
		alike[short[name]] = append(alike[short[name]], name)
	}
	for _, group := range alike {
		if len(group) == 1 {
			continue
		}
		start, end, middles := commonEnds(group)
		if start+end == "" { // they are all of combining marks
			continue
		}
		shortMiddles := keepDifferences(middles, max(4, 0.5*width))
		for i, name := range group {
			short[name] = shorten(start, 0.45*width) + shortMiddles[middles[i]] + shorten(end, 0.3*width)
		}
	}
	return short
}

// commonEnds parts some texts into the start and the end that all share, and what lies between.
func commonEnds(texts []string) (start, end string, middles []string) {
	allHave := func(has func(text, part string) bool, part string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return len(text) < len(start)+len(end)+1 || !has(text, part) })
	}
	clusters := clustersOf(texts[0])
	for ; len(clusters) > 0 && allHave(strings.HasPrefix, start+clusters[0]); clusters = clusters[1:] {
		start += clusters[0]
	}
	for _, cluster := range slices.Backward(clusters) {
		if !allHave(func(text, part string) bool { return strings.HasSuffix(text[len(start):], part) }, cluster+end) {
			break
		}
		end = cluster + end
	}
	for _, text := range texts {
		middles = append(middles, text[len(start):len(text)-len(end)])
	}
	return start, end, middles
}

// of also cuts a text that is none of the names.
func (s shortNames) of(name string, width float64) string {
	if short, isKnown := s[name]; isKnown {
		return short
	}
	return shorten(name, width)
}

func shortCategories(f *schema.Feature, width float64) shortNames {
	var names []string
	for _, category := range f.Categories {
		names = append(names, show.Word(category))
	}
	return shortenAll(names, width)
}

func shortColumns(m *model.Model, width float64) shortNames {
	var names []string
	for _, column := range m.Columns() {
		names = append(names, sqltext.Visible(column.Name))
	}
	return shortenAll(names, width)
}
