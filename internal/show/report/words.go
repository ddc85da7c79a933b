package report

import (
	"html/template"
	"math"
	"strconv"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
	"github.com/sqlite-dtree/sqlite-dtree/internal/show/picture"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// The page is read by people who know neither SQL nor statistics.

// brief is a number in about four digits, with its thousands grouped.
func brief(x float64) string { return briefBeside(x, x) }

func briefBeside(x, spread float64) string {
	if x != x {
		return "–"
	}
	rounded, _ := strconv.ParseFloat(show.BriefBeside(x, spread), 64)
	return show.Grouped(rounded)
}

func rows(support float64) string {
	if support == 1 {
		return "1 row"
	}
	return brief(support) + " rows"
}

// size is rows, or a sum of weights.
func size(support float64, isWeighted bool) string {
	if isWeighted {
		return "weight " + brief(support)
	}
	return rows(support)
}

// upToOne is a score in three decimals, or as many as show that it is not perfect.
func upToOne(score float64) string {
	if score == 1 || score <= -1 {
		return brief(score)
	}
	for decimals := 3; ; decimals++ {
		if text := strconv.FormatFloat(score, 'f', decimals, 64); text[0] != '1' {
			return text
		}
	}
}

// percent spells every share on the page. It has one decimal, as a model may beat guessing by little, and two digits of a small share.
func percent(share float64) string {
	if share > 0 && share < 0.01 {
		return value.FinePercent(share)
	} else if share < 1 {
		share = min(share, 0.999)
	}
	return strings.TrimSuffix(strconv.FormatFloat(100*share, 'f', 1, 64), ".0") + "%"
}

// word is a value, and "blank" for NULL.
func word(v value.Value) string {
	if value.IsNull(v) {
		return "blank"
	}
	return show.Word(v)
}

func quoted(text string) string { return "“" + text + "”" }

// className puts the label before a class that would say little alone, as 1 or Yes.
func className(label *schema.Feature, class int) string {
	name := word(label.Categories[class])
	if label.Traits.Has(schema.ByNumber) || len(label.Categories) == 2 {
		return sqltext.Visible(label.Name) + " = " + name
	}
	return name
}

// list joins words as a sentence does.
func list(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

// A bar is a figure beside its length, in percent of the room.
type bar struct {
	Name, Figure string
	Length       float64
}

func length(share float64) float64 {
	if share != share {
		return 0
	}
	return math.Round(1000*max(0, min(share, 1))) / 10
}

// A figure is a chart, and what to see in it.
type figure struct {
	Title, Caption string
	Chart          template.HTML
	Bars           []bar // in place of a chart
}

// svg trusts a chart, which escapes its own text.
func svg(c *picture.Chart) template.HTML { return template.HTML(c.SVG()) }
