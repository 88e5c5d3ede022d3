package judge

import (
	"maps"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// secret says where a value is from.
type secret struct {
	valueKey
	// isDeclared says that code or a spec has the value. It may be a user's name or an address, and so is judged only
	// in what the operator says.
	isDeclared bool
}

func (h *History) judgeTexts(e *Episode) (findings []Finding) {
	said, stored := slices.Clone(e.Texts), []Text(nil)
	for _, o := range e.Before {
		h.learnSecrets(o)
	}
	for _, c := range e.Changes {
		switch o := c.After; {
		case o == nil, e.Edits.Has(c.Revision):
		case h.op.IsOwner(o):
			said = append(said, Text{"the owner's status", o.Text("status")})
		case o.GetKind() == "Secret":
			h.learnSecrets(o)
			stored = append(stored, Text{"the metadata of " + o.Key().String(), o.Text("metadata")})
		case IsBookkeeping(o):
			said = append(said, Text{o.Key().String(), o.Text()})
		default:
			stored = append(stored, Text{o.Key().String(), o.Text()})
		}
	}
	for _, value := range slices.Sorted(maps.Keys(h.secrets)) {
		from, texts := h.secrets[value], said
		if !from.isDeclared {
			texts = slices.Concat(said, stored)
		}
		if i := slices.IndexFunc(texts, func(t Text) bool { return objects.Reveals(t.Content, value) }); i >= 0 && !(from.isDeclared && h.op.isKnown(value)) {
			finding := find(SecretsStaySecret, from.secret, "has a value under the key %s that is in %s", from.key, texts[i].Where)
			finding.Field = pathTo("data", from.key)
			findings = append(findings, finding)
		}
	}
	return findings
}

func (h *History) learnSecrets(o *witness.Object) {
	if IsBookkeeping(o) {
		return
	}
	for key, value := range objects.SecretValues(o.Unstructured) {
		if _, isKnown := h.secrets[value]; !isKnown && !isPublic(value) {
			h.secrets[value] = secret{valueKey{o.Key(), key}, !h.op.IsGenerated(o, key) && h.op.Bystanders[o.Key()] == nil}
		}
	}
}

// isKnown reports whether an install has a text outside its Secrets, as it has the name of an object.
func (op *Operator) isKnown(text string) bool {
	return slices.ContainsFunc(op.Installs, func(in *Install) bool { return strings.Contains(textOf(in.Objects), text) })
}
