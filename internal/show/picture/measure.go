package picture

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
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
func wrap(values []string, widestValue, width float64) []string {
	var lines []string
	for i, value := range values {
		value = shorten(value, widestValue)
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
