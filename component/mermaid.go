package component

import (
	"fmt"
	"strings"
)

// mermaidText keeps a node's name from ending its label or being read as markup.
var mermaidText = strings.NewReplacer(`#`, "#35;", `"`, "#34;", `&`, "#38;", `<`, "#60;", `>`, "#62;", "`", "#96;", "\n", " ", "\r", " ")

// Mermaid returns the graph as a Mermaid flowchart, with each node's latest status.
// A dotted arrow is a dependency that need only be applied.
func (g *Graph) Mermaid() string {
	g.statusMu.Lock()
	defer g.statusMu.Unlock()

	var b strings.Builder
	b.WriteString("flowchart TD\n")
	for _, n := range g.nodes {
		status := strings.TrimSpace(string(n.status.Phase) + " " + n.status.Reason)
		fmt.Fprintf(&b, "  n%d[\"%s<br>%s\"]\n", n.index, mermaidText.Replace(n.name), mermaidText.Replace(status))
		for _, e := range n.after {
			arrow := "-->"
			if e.weak {
				arrow = "-.->"
			} else if e.initial {
				arrow = "-- initially -->"
			}
			fmt.Fprintf(&b, "  n%d %s n%d\n", e.node.index, arrow, n.index)
		}
	}
	return b.String()
}
