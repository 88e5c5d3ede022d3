package helm

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// This file keeps what a chart keeps by looking up its own Secrets and ConfigMaps, when those are not there: after a
// reinstall or a migration, or while a feature was off.

// remember renders again with what the lookups would have found, if the first render has failed or lost a value for lack
// of it. Certificates are left out if that will do, since they may name another namespace.
func (x *renderer) remember(ctx context.Context, r *revision, l *lookups, isReplay bool, m *render.Manifest, err error) (*render.Manifest, error) {
	lacking := map[object.Ref]map[string]any{}
	for ref, found := range l.configurations {
		data := x.earlier.dataOf(ref)
		maps.DeleteFunc(data, func(key string, _ any) bool { return found != nil && object.MapAt(found.Object, "data")[key] != nil })
		if len(data) > 0 {
			lacking[ref] = data
		}
	}
	if len(lacking) == 0 || err != nil && !isTemplateFault(err, l) {
		return m, err
	}
	for _, withPEM := range []bool{false, true} {
		if err == nil && x.countLost(m, lacking) == 0 {
			break
		}
		again := &lookups{earlier: l.earlier, edit: func(ref object.Ref, found *unstructured.Unstructured) *unstructured.Unstructured {
			data := maps.Clone(lacking[ref])
			maps.DeleteFunc(data, func(_ string, value any) bool { return !withPEM && hasPEM(value) })
			return withData(ref, found, data)
		}}
		// A chart that finds an object may not make it.
		if next, failure := x.renderWith(ctx, r, again, isReplay); failure == nil && (err != nil || x.countLost(next, lacking) < x.countLost(m, lacking) &&
			!slices.ContainsFunc(m.AllObjects(), func(obj *unstructured.Unstructured) bool { return x.counterpart(obj, next.AllObjects()) == nil })) {
			m, err, *l = next, nil, *again
		}
	}
	return m, err
}

// countLost counts the keys that have neither their old value nor a generated one.
func (x *renderer) countLost(m *render.Manifest, had map[object.Ref]map[string]any) (count int) {
	for ref, data := range had {
		now := foldedData(x.counterpart(ref.Empty(), m.AllObjects()))
		for key, value := range data {
			if now[key] != value && !m.Ledger.IsGenerated(ref.Kind, ref.Name, key) {
				count++
			}
		}
	}
	return count
}

// dataOf returns the keys that one of the release's own Secrets or ConfigMaps has had.
func (r *revision) dataOf(ref object.Ref) map[string]any {
	data := map[string]any{}
	for key, text := range r.Ledger.LookedUp(ref.Kind, ref.Name) {
		if data[key] = string(text); ref.GroupKind() == object.Secret {
			data[key] = base64.StdEncoding.EncodeToString(text)
		}
	}
	for _, obj := range r.AllObjects() {
		if obj.GetKind() == ref.Kind && obj.GetName() == ref.Name {
			maps.Copy(data, foldedData(obj))
		}
	}
	maps.DeleteFunc(data, func(_ string, value any) bool { text, _ := value.(string); return text == "" })
	return data
}

// foldedData returns the data of a Secret or ConfigMap as the server has it. The object may be nil.
func foldedData(obj *unstructured.Unstructured) map[string]any {
	if obj == nil {
		return nil
	}
	obj = obj.DeepCopy()
	_ = fields.FoldStringData(obj.Object) // The apply reports it.
	return object.MapAt(obj.Object, "data")
}

func hasPEM(value any) bool {
	text, _ := value.(string)
	decoded, _ := base64.StdEncoding.DecodeString(text) // A ConfigMap's is plain.
	return generated.HasPEM(text + string(decoded))
}

// withData returns what a lookup has found, which may be nil, with other values for some keys. A tenant may have
// chosen those, so the result is one that the server could have given.
func withData(ref object.Ref, found *unstructured.Unstructured, data map[string]any) *unstructured.Unstructured {
	if len(data) == 0 {
		return found
	}
	changed, all := ref.Empty(), map[string]any{}
	if found != nil {
		changed = found.DeepCopy()
	}
	maps.Copy(all, object.MapAt(changed.Object, "data"))
	maps.Copy(all, data)
	changed.Object["data"] = all
	content, _ := json.Marshal(changed) // It was JSON.
	if checked, isValid := asServed(ref, content); isValid {
		return checked
	}
	return found
}
