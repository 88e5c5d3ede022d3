package judge

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// credential matches the keys whose values are secret wherever they are from.
var credential = regexp.MustCompile(`(?i)password|token|secret`)

// kubeconfigCredential matches the lines of a kubeconfig that are secret by themselves.
var kubeconfigCredential = regexp.MustCompile(`(?m)^ +(?:client-key-data|token): (\S+)$`)

// secret says where a value is from.
type secret struct {
	valueKey
	// isDeclared says that code or a spec has the value, under a key that names no credential. It may be a user's name or an address, and so is judged only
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
		if i := slices.IndexFunc(texts, func(t Text) bool { return objects.Reveals(t.Content, value) }); i >= 0 && (!from.isDeclared || !h.op.isName(value)) {
			finding := find(SecretsStaySecret, from.secret, "has a value under the key %s that is in %s", from.key, texts[i].Where)
			finding.Field = pathTo("data", from.key)
			findings = append(findings, finding)
		}
	}
	return findings
}

func (h *History) learnSecrets(o *witness.Object) {
	if IsBookkeeping(o) && o.Field("type") != rotationType {
		return
	}
	for key, value := range objects.SecretValues(o.Unstructured) {
		if _, isKnown := h.secrets[value]; !isKnown && !isPublic(value) {
			h.secrets[value] = secret{valueKey{o.Key(), key}, o.Field("type") != rotationType && !h.op.IsGenerated(o, key) && !credential.MatchString(key)}
			for _, line := range kubeconfigCredential.FindAllStringSubmatch(value, -1) {
				h.secrets[line[1]] = secret{valueKey: valueKey{o.Key(), key}}
			}
		}
	}
}

// isName holds for the name of an object or an image, and for an address that is made of one.
func (op *Operator) isName(text string) bool {
	return slices.ContainsFunc(op.Installs, func(in *Install) bool {
		for key := range in.Objects {
			if strings.Contains(key.String(), text) || key.Kind == "Service" && strings.Contains(text, key.Name) || key.Namespace != "" && strings.Contains(text, "."+key.Namespace) {
				return true
			}
		}
		return strings.Contains(strings.Join(in.Images.UnsortedList(), " "), text)
	})
}
