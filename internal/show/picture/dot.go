package picture

import (
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/internal/show"
)

// DOT is the content of SVG, for Graphviz to lay out.
func DOT(v show.View) string {
	if v.Card != nil {
		return cardInDOT(v)
	}
	d := newDiagram(v)
	var out strings.Builder
	legend := ""
	for _, k := range d.legend {
		legend += fmt.Sprintf(`<FONT COLOR="%v">■</FONT> %s &nbsp;`, k.colour, dotText(k.text))
	}
	fmt.Fprintf(&out, `digraph tree {
  graph [fontname="Helvetica", fontsize=12, ordering=out, nodesep=0.25, labelloc=t, labeljust=l,
    label=<<FONT POINT-SIZE="18"><B>%s</B></FONT><BR ALIGN="LEFT"/>%s<BR ALIGN="LEFT"/>%s <BR ALIGN="LEFT"/>>];
  node [fontname="Helvetica", shape=box, margin="0.1,0.08", color="%s"];
  edge [fontname="Helvetica", fontsize=12, arrowhead=none, color="%s"];
`, dotText(d.title), dotText(d.subtitle), legend, faintInk, line)

	numbers := map[*box]int{}
	for i, b := range d.boxes {
		numbers[b] = i
		fmt.Fprintf(&out, "  n%d [%slabel=<%s>];\n", i, dotStyle(b)+dotLight(b), dotTable(b))
		if b.parent != nil {
			lines := make([]string, len(b.branch))
			for i, text := range b.branch {
				lines[i] = " " + dotText(text) + " "
			}
			fmt.Fprintf(&out, "  n%d -> n%d [%slabel=<%s>];\n", numbers[b.parent], i, dotLight(b), strings.Join(lines, "<BR/>"))
		}
	}
	return out.String() + "}"
}

// dotText escapes text for an HTML-like label, in which Graphviz still expands
// \N and its kin, and which may not be empty.
func dotText(text string) string {
	if text == "" {
		return " "
	}
	return strings.NewReplacer(`\`, `\\`, "]", "&#93;").Replace(html.EscapeString(text))
}

func dotStyle(b *box) string {
	style, colours := "solid", ""
	if b.isAnswer {
		style, colours = "rounded", fmt.Sprintf(`color="%v", `, b.colour)
	}
	if b.isShaded {
		style, colours = style+",filled", colours+fmt.Sprintf(`fillcolor="%v", `, b.fill)
	}
	if b.isFolded {
		style += ",dashed"
	}
	return fmt.Sprintf(`style="%s", %s`, style, colours)
}

func dotLight(b *box) string {
	if !b.isLit {
		return ""
	}
	return `color="` + litInk + `", penwidth=3, `
}

func dotTable(b *box) string {
	const barWidth = 72
	table := `<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="1">`
	if b.number != "" {
		table += fmt.Sprintf(`<TR><TD ALIGN="LEFT"><FONT POINT-SIZE="9" COLOR="%s">%s</FONT></TD></TR>`, faintInk, b.number)
	}
	table += `<TR><TD><B>` + dotText(b.heading) + `</B></TD></TR>`
	for _, detail := range b.details {
		table += fmt.Sprintf(`<TR><TD><FONT POINT-SIZE="11" COLOR="%s">%s</FONT></TD></TR>`, faintInk, dotText(detail))
	}
	cell := func(width int, colour string) string {
		if width <= 0 {
			return ""
		}
		return fmt.Sprintf(`<TD FIXEDSIZE="TRUE" WIDTH="%d" HEIGHT="7" BGCOLOR="%s"></TD>`, width, colour)
	}
	cells, end, share := "", 0, 0.0
	for _, s := range b.bar {
		share += s.share
		start := end
		end = int(math.Round(min(1, share) * barWidth))
		cells += cell(end-start, s.colour.String())
	}
	return table + fmt.Sprintf(`<TR><TD><TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0" FIXEDSIZE="TRUE" WIDTH="%d" HEIGHT="7"><TR>%s</TR></TABLE></TD></TR></TABLE>`,
		barWidth, cells+cell(barWidth-end, track))
}
