package render

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/manifest"
)

// Input is all that a render depends on.
type Input struct {
	Source          Source
	Values          map[string]any
	Name, Namespace string
	Revision        int
	IsUpgrade       bool

	KubeVersion string
	// APIVersions has each group/version and group/version/Kind. Nil is for the built-in groups.
	APIVersions []string
	// Lookup is the template function.
	Lookup func(apiVersion, kind, namespace, name string) (map[string]any, error)

	// Previous is the render before, whose generated values stay. It may be that of Helm itself.
	Previous *Manifest
	// IsReplay says that Previous is of the same chart and values.
	IsReplay bool
	// HasMissed reports whether a lookup has found nothing that may have found something for Previous. A replay needs it.
	HasMissed func() bool
}

// Manifest is the result of a render. It is stored, so its JSON must stay readable.
type Manifest struct {
	Objects []*unstructured.Unstructured `json:"objects,omitempty"`
	// Hooks are in the order in which they run.
	Hooks     []Hook      `json:"hooks,omitempty"`
	Generated []Generated `json:"generated,omitempty"`

	// HasNewValues says that a call has got a value which the previous render's Generated lacks.
	HasNewValues bool `json:"-"`
	// EmptyFile names a template of no bytes, if the chart has one.
	EmptyFile string `json:"-"`

	// fromHelm says that the objects may hold generated values which Generated lacks.
	fromHelm bool
}

// AllObjects returns the objects, and those of the hooks.
func (m *Manifest) AllObjects() []*unstructured.Unstructured {
	all := slices.Clone(m.Objects)
	for _, hook := range m.Hooks {
		all = append(all, hook.Object)
	}
	return all
}

// HasSameObjects reports whether two renders have the same objects and hooks.
func (m *Manifest) HasSameObjects(other *Manifest) bool {
	return slices.EqualFunc(m.Objects, other.Objects, IsEqual) && slices.EqualFunc(m.Hooks, other.Hooks, func(a, b Hook) bool {
		return IsEqual(a.Object, b.Object) && slices.Equal(a.Events, b.Events) && slices.Equal(a.DeletePolicies, b.DeletePolicies)
	})
}

// IsEqual compares two objects as JSON, in which a number has no type.
func IsEqual(a, b *unstructured.Unstructured) bool {
	first, _ := json.Marshal(a.Object) // They were JSON.
	second, _ := json.Marshal(b.Object)
	return bytes.Equal(first, second)
}

// Hook is an object that is created on some events.
type Hook struct {
	Object         *unstructured.Unstructured `json:"object"`
	Events         []string                   `json:"events"`
	DeletePolicies []string                   `json:"deletePolicies,omitempty"`
}

// Render renders the chart. It takes more than one pass if generated values have to be found again, or to be checked.
// An error quotes no value.
func Render(ctx context.Context, in Input) (*Manifest, error) {
	previous := *cmp.Or(in.Previous, &Manifest{})
	g := newGenerator(previous.Generated, nil)
	var m *Manifest
	var err error
	if in.IsReplay {
		m, err = renderWith(ctx, in, g)
		// Where a lookup finds nothing any more, a call takes its place, and must give what it had found.
		previous.fromHelm = true
	}
	if !in.IsReplay || g.hasGenerated || err == nil && in.HasMissed() && !m.HasSameObjects(&previous) {
		g = newGenerator(slices.DeleteFunc(slices.Clone(previous.Generated), Generated.isToken), nil)
		if m, err = renderWith(ctx, in, g); err == nil && in.Previous != nil && len(g.used) > 0 {
			g = newGenerator(previous.Generated, recoverValues(g, m, &previous))
			m, err = renderWith(ctx, in, g)
		}
	}
	if err != nil {
		return nil, withoutInputs(err, in.Values, g.used)
	}
	if g.doubt != noDoubt {
		harmless := newGenerator(g.used, nil)
		harmless.replacesDoubtful = true
		if other, err := renderWith(ctx, in, harmless); err != nil || !differsOnlyInTexts(m, other, g.doubt) {
			return nil, cmp.Or(ctx.Err(), ErrAltered)
		}
	}
	m.HasNewValues = slices.ContainsFunc(m.Generated, func(now Generated) bool {
		return !slices.ContainsFunc(previous.Generated, func(old Generated) bool { return old.isSameCall(now) && bytes.Equal(old.Value, now.Value) })
	})
	m.Generated = retain(m.Generated, previous.Generated)
	return m, nil
}

func renderWith(ctx context.Context, in Input, g *generator) (*Manifest, error) {
	values, _ := Normalize(in.Values).(map[string]any) // Templates can change their values.
	c, err := in.Source.load(values)
	if err != nil {
		return nil, err
	}
	m := &Manifest{EmptyFile: emptyTemplate(c)}
	capabilities, err := capabilitiesOf(c, in)
	if err = cmp.Or(err, eachChart(c, confineSchema), eachChart(c, markTemplates)); err != nil {
		return nil, err
	}
	options := common.ReleaseOptions{Name: in.Name, Namespace: in.Namespace, Revision: in.Revision, IsInstall: !in.IsUpgrade, IsUpgrade: in.IsUpgrade}
	top, err := commonutil.ToRenderValues(c, values, options, capabilities)
	if err != nil {
		return nil, fmt.Errorf("values.schema.json: %w", err)
	}
	functions := g.functions()
	functions["lookup"] = in.Lookup
	files, err := engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(ctx, c, top)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(files, func(name, _ string) bool { return path.Base(name) == "NOTES.txt" })
	for name, text := range files {
		files[name] = string(manifest.RespellEscapes([]byte(text)))
	}
	hooks, regular, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	if err != nil {
		return nil, err
	}
	m.Generated = g.used
	for _, document := range regular {
		objects, err := parse(document.Name, document.Content)
		if err != nil {
			return nil, err
		}
		m.Objects = append(m.Objects, objects...)
	}
	m.Hooks, err = parseHooks(hooks)
	return m, err
}

// capabilitiesOf counts the chart's own CRDs as served, since they are applied first.
func capabilitiesOf(c *chart.Chart, in Input) (*common.Capabilities, error) {
	version, err := common.ParseKubeVersion(in.KubeVersion)
	if err != nil {
		return nil, err
	}
	if wanted := c.Metadata.KubeVersion; wanted != "" && !in.IsReplay && !chartutil.IsCompatibleRange(wanted, version.String()) {
		return nil, fmt.Errorf("kubeVersion is %q in Chart.yaml, and the cluster has %s", wanted, in.KubeVersion)
	}
	capabilities := common.DefaultCapabilities.Copy()
	if capabilities.KubeVersion = *version; in.APIVersions != nil {
		capabilities.APIVersions = in.APIVersions
	}
	definitions, err := definitionsOf(c)
	for _, crd := range definitions {
		group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
		kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
		versions, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
		list, _ := versions.([]any)
		for _, v := range list {
			if v, _ := v.(map[string]any); v["served"] == true {
				apiVersion := fmt.Sprint(group, "/", v["name"])
				capabilities.APIVersions = append(slices.Clip(capabilities.APIVersions), apiVersion, apiVersion+"/"+kind)
			}
		}
	}
	return capabilities, err
}

// CRDs returns the objects in the crds folders of the chart, and of the subcharts that values leave on.
func CRDs(s Source, values map[string]any) ([]*unstructured.Unstructured, error) {
	copied, _ := Normalize(values).(map[string]any)
	c, err := s.load(copied)
	if err != nil {
		return nil, err
	}
	return definitionsOf(c)
}

// definitionsOf takes the first of two CRDs with one name, as Helm does.
func definitionsOf(c *chart.Chart) (all []*unstructured.Unstructured, err error) {
	for _, crd := range c.CRDObjects() {
		objects, err := manifest.ParseCached(crd.Filename, crd.File.Data)
		if err != nil {
			return nil, err
		}
		for _, obj := range objects {
			if !slices.ContainsFunc(all, func(o *unstructured.Unstructured) bool {
				return o.GetName() == obj.GetName() && o.GetKind() == obj.GetKind()
			}) {
				all = append(all, obj)
			}
		}
	}
	return all, nil
}

// parse reads one document as Helm does, in which the last of two equal keys counts.
func parse(file, document string) ([]*unstructured.Unstructured, error) {
	data, err := yaml.YAMLToJSON([]byte(document))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	// Helm drops a document that it has failed to split off, and its object would be pruned.
	var first, second yamlv3.Node
	if rest := yamlv3.NewDecoder(strings.NewReader(document)); rest.Decode(&first) == nil && rest.Decode(&second) == nil && second.Content[0].Tag != "!!null" {
		return nil, fmt.Errorf("%s: Helm cannot tell its documents apart: end lines with LF or CRLF, and put --- on a line of its own", file)
	}
	if string(data) == "null" || string(data) == "{}" {
		return nil, nil
	}
	return manifest.Parse(file, data)
}

func parseHooks(hooks []*release.Hook) (parsed []Hook, err error) {
	hooks = slices.Clone(hooks)
	slices.SortStableFunc(hooks, func(a, b *release.Hook) int {
		return cmp.Or(cmp.Compare(a.Weight, b.Weight), strings.Compare(a.Name, b.Name))
	})
	for _, h := range hooks {
		var hook Hook
		for _, event := range h.Events {
			if event != release.HookTest && !strings.HasSuffix(event.String(), "-rollback") {
				hook.Events = append(hook.Events, event.String())
			}
		}
		if len(hook.Events) == 0 {
			continue
		}
		for _, policy := range h.DeletePolicies {
			hook.DeletePolicies = append(hook.DeletePolicies, policy.String())
		}
		objects, err := parse(h.Path, h.Manifest)
		if err != nil {
			return nil, err
		}
		for _, hook.Object = range objects {
			parsed = append(parsed, hook)
		}
	}
	return parsed, nil
}

// Normalize returns a deep copy that has only JSON's maps and lists. Numbers keep their type, so that an integer
// is not printed as 1e+06. The value must be one that JSON can encode.
func Normalize(value any) any {
	switch value := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, item := range value {
			copied[key] = Normalize(item)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = Normalize(item)
		}
		return copied
	case nil, string, bool, int, int64, float64:
		return value
	}
	if v := reflect.ValueOf(value); v.CanUint() && v.Type().PkgPath() == "" {
		return v.Uint()
	}
	var plain any
	data, _ := json.Marshal(value)
	_ = utiljson.Unmarshal(data, &plain) // See above.
	return plain
}
