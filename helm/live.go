package helm

import (
	"context"
	"encoding/base64"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file keeps a second render from restarting pods. It can differ from the first, since the cluster has moved on or
// Helm has made the first. A stored object counts only as far as the live one bears it out, and so changes nothing.

// keepLive puts the earlier objects in place of the rendered ones, where they are live.
func (x *renderer) keepLive(ctx context.Context, r *revision) error {
	c, a, id := x.Chart, x.attempt, x.identityOf(x.objects)
	recorded, err := c.recordedObjects(ctx, a)
	if err != nil {
		return err
	}
	for i, old := range x.earlier.Objects {
		rendered := c.counterpart(old, r.Objects)
		if rendered != nil && render.IsEqual(rendered, old) {
			continue
		}
		ref, canExist, err := c.locate(a, old)
		if err != nil {
			return err
		}
		if !canExist || !c.reaches(ref.Namespace) || rendered == nil && !record.Contains(recorded, ref.ID()) {
			continue
		}
		live, err := a.Session.Get(ctx, ref, apiclient.Server)
		if err != nil {
			return ref.Wrap(err)
		}
		isOwned := live != nil && id.Owns(live)
		switch {
		case isOwned && c.wasApplied(ctx, id, ref, old, live):
			if rendered == nil {
				r.Objects = slices.Insert(r.Objects, min(i, len(r.Objects)), old)
			} else {
				rendered.Object = old.Object
			}
		case rendered == nil, live == nil, rendered.GetAPIVersion() != old.GetAPIVersion():
		// A tenant can edit a ConfigMap or Secret too, and that drift is to be repaired.
		case isOwned && !isConfiguration(ref.GroupKind()), !isOwned && c.adopts() && c.isFromHelm(live.Unstructured()):
			rendered.Object, _ = asFarAsLive(rendered.Object, old.Object, withStringData(ref, live)).(map[string]any)
		}
	}
	return nil
}

// wasApplied reports whether the live object has the digest of obj.
func (c *Chart) wasApplied(ctx context.Context, id ownership.Identity, ref object.Ref, obj *unstructured.Unstructured, live *object.Live) bool {
	d, err := c.desire(obj)
	one := []declared.Desired{{Object: apply.Object{Content: d.Object}}}
	if err != nil || (*scope.Component)(c.objects).Objects().Mutate(ctx, one, nil) != nil {
		return false
	}
	// Whether the object is kept goes into the digest. Create-only fields do not, so it proves nothing about them.
	return slices.ContainsFunc([]bool{false, true}, func(isKept bool) bool {
		o := apply.Object{Ref: ref, Content: one[0].Content, Policy: ownership.Policy{Keep: isKept}}
		_, digest, err := o.Encode(id)
		return err == nil && (digest == live.Annotation(stored.DigestAnnotation) || digest == live.Annotation(stored.CoOwnerAnnotationPrefix+id.ID()))
	})
}

// asFarAsLive returns rendered, but with those parts of earlier that live has too.
func asFarAsLive(rendered, earlier, live any) any {
	switch rendered := rendered.(type) {
	case map[string]any:
		earlierMap, isMap := earlier.(map[string]any)
		liveMap, _ := live.(map[string]any)
		if !isMap {
			return rendered
		}
		merged := maps.Clone(rendered)
		for key, value := range rendered {
			if old, found := earlierMap[key]; found {
				merged[key] = asFarAsLive(value, old, liveMap[key])
			} else if _, isLive := liveMap[key]; !isLive && liveMap != nil {
				delete(merged, key)
			}
		}
		for key, old := range earlierMap {
			if _, isRendered := rendered[key]; !isRendered && old != nil && reflect.DeepEqual(old, liveMap[key]) {
				merged[key] = old
			}
		}
		return merged
	case []any:
		earlierList, _ := earlier.([]any)
		if liveList, _ := live.([]any); len(earlierList) == len(rendered) && len(liveList) >= len(rendered) {
			merged := slices.Clone(rendered)
			for i := range merged {
				merged[i] = asFarAsLive(rendered[i], earlierList[i], liveList[i])
			}
			return merged
		}
	}
	if earlier != nil && reflect.DeepEqual(earlier, live) {
		return earlier
	}
	return rendered
}

// withStringData returns the live object, and gives a Secret the field that the server does not keep.
func withStringData(ref object.Ref, live *object.Live) map[string]any {
	if ref.GroupKind() != object.Secret {
		return live.Content()
	}
	content, texts := maps.Clone(live.Content()), map[string]any{}
	for key, value := range object.MapAt(content, "data") {
		encoded, _ := value.(string)
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // The server has encoded it.
		texts[key] = string(decoded)
	}
	content["stringData"] = texts
	return content
}
