package main

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// barChart has a panel for each measurement, with a bar for each contender that keeps an inventory.
type barChart struct{ panels []*panel }

type panel struct {
	title, unit string
	bars        []bar
}

type bar struct {
	name  string
	value float64
}

func (c *barChart) add(title, unit string, of contender, value float64) {
	if !of.keepsInventory {
		return
	}
	if !slices.ContainsFunc(c.panels, func(p *panel) bool { return p.title == title }) {
		c.panels = append(c.panels, &panel{title: title, unit: unit})
	}
	p := c.panels[slices.IndexFunc(c.panels, func(p *panel) bool { return p.title == title })]
	p.bars = append(p.bars, bar{strings.ReplaceAll(of.name, "`", ""), value})
}

// The layout, in pixels.
const (
	panelColumns, panelWidth, panelGap = 2, 440, 24
	headingHeight, barPitch, barHeight = 40, 19, 12
	nameWidth, longestBar              = 200, 170
)

// The chart has no background, so the colours are of middle brightness: they show on white and on black.
const textColour, ownColour, peerColour = "#737c87", "#2f81f7", "#8b949e"

func (c *barChart) svg() []byte {
	var body strings.Builder
	top := 0
	for line := range slices.Chunk(c.panels, panelColumns) {
		bars := 0
		for column, p := range line {
			fmt.Fprintf(&body, "<g transform=\"translate(%d %d)\">\n%s</g>\n", column*panelWidth, top, p.svg())
			bars = max(bars, len(p.bars))
		}
		top += headingHeight + bars*barPitch + panelGap
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="12" fill="%s" role="img">
<title>deploykit beside its peers. Shorter bars are better.</title>
%s</svg>
`, panelColumns*panelWidth, top, textColour, body.String())
}

// svg draws the bars from zero, on a scale of the panel's own.
func (p *panel) svg() string {
	var out strings.Builder
	fmt.Fprintf(&out, "<text x=\"4\" y=\"16\" font-size=\"14\" font-weight=\"bold\">%s</text>\n<text x=\"4\" y=\"32\">%s</text>\n",
		html.EscapeString(p.title), html.EscapeString(p.unit))
	var largest float64
	for _, b := range p.bars {
		largest = max(largest, b.value)
	}
	for i, b := range p.bars {
		y, width, colour, style := headingHeight+i*barPitch, 0.0, peerColour, ""
		if b.value > 0 {
			width = max(longestBar*b.value/largest, 1)
		}
		if b.name == deploykit.name {
			colour, style = ownColour, fmt.Sprintf(` fill=%q font-weight="bold"`, ownColour)
		}
		baseline := y + barHeight - 2
		fmt.Fprintf(&out, `<text x="%d" y="%d" text-anchor="end"%s>%s</text>`, nameWidth-8, baseline, style, html.EscapeString(b.name))
		fmt.Fprintf(&out, `<rect x="%d" y="%d" width="%.1f" height="%d" fill=%q/>`, nameWidth, y, width, barHeight, colour)
		fmt.Fprintf(&out, "<text x=\"%.1f\" y=\"%d\"%s>%s</text>\n", nameWidth+width+6, baseline, style, figure(b.value))
	}
	return out.String()
}
