package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/deploykit/deploykit/kube"
)

// relation is a component that owns, shares or injects into an object.
type relation struct {
	Relation  kube.Relation `json:"relation"`
	Operator  string        `json:"operator,omitempty"`
	Owner     *reference    `json:"owner,omitempty"`
	Hub       string        `json:"hub,omitempty"`
	Target    string        `json:"target,omitempty"`
	Component string        `json:"component,omitempty"`
	ID        string        `json:"id"`
}

var relationWords = map[kube.Relation]string{kube.Owns: "owned by", kube.Shares: "shared by", kube.Injects: "injected into by", kube.LeftBehind: "left behind by"}

func ownerCommand(s *session) *cobra.Command {
	return s.command(&cobra.Command{
		Use: "owner KIND/NAME", Short: "Show whose an object is, and who shares it or injects into it", Args: cobra.ExactArgs(1),
		Example: "  kubectl deploykit owner deployment/web -n shop",
	}, func(ctx context.Context, args []string) error {
		obj, err := s.fetch(ctx, args[0])
		if err != nil {
			return err
		}
		records, _ := s.allRecords(ctx) // Without them, those who share the object have only an ID.
		relations, t := []relation{}, tree{text: referenceTo(obj).String()}
		for _, h := range kube.Holders(obj, records) {
			shown, text := relation{Relation: h.Relation, ID: h.ID}, "the component "+h.ID+", whose record is gone or cannot be read"
			if h.Operator != "" {
				of := originOf(currentScope(h.ScopeKey, records))
				shown.Operator, shown.Owner, shown.Hub, shown.Target, shown.Component = h.Operator, &of.Owner, of.Hub, of.Target, h.Component
				text = of.String() + inBrackets(labelled("component", h.Component), labelled("operator", h.Operator))
			}
			relations, t.children = append(relations, shown), append(t.children, tree{text: relationWords[h.Relation] + " " + text})
		}
		if s.output == "json" {
			return s.out.json(map[string][]relation{"holders": relations})
		}
		if len(relations) == 0 {
			t.text += " is not managed by deploykit"
		}
		s.out.tree(t, "", "")
		return nil
	})
}
