package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/generated"
)

// Input is all that a render depends on.
type Input struct {
	// Input.Previous is made from Earlier.
	generated.Input
	// Earlier is the render before, whose generated values stay. It may be that of Helm itself, or nil.
	Earlier          *Manifest
	EarlierNamespace string

	Source    Source
	Values    map[string]any
	Name      string
	Revision  int
	IsUpgrade bool
	// Suffix goes into the name of a hook that has only a generateName.
	Suffix string

	KubeVersion       string
	ChecksKubeVersion bool
	// APIVersions has each group/version and group/version/Kind. Nil is for the built-in groups.
	APIVersions []string
	// Lookup is the template function.
	Lookup func(apiVersion, kind, namespace, name string) (map[string]any, error)
}

// Render renders the chart, in several passes if it generates values. An error quotes no value.
func Render(ctx context.Context, in Input) (*Manifest, error) {
	r, err := newRenderer(in)
	if err != nil {
		return nil, withoutInputs(err, in.Values, nil)
	}
	earlier := cmp.Or(in.Earlier, &Manifest{})
	in.Previous = earlier.AsPrevious()
	in.Previous.Namespace = in.EarlierNamespace
	templates := func(functions template.FuncMap) ([]*unstructured.Unstructured, error) { return r.pass(ctx, functions) }
	given := in.Given
	in.Given = func() []string { return append(given(), r.given...) }
	if from := in.EarlierNamespace; from != "" && from != in.Namespace {
		there := *r
		there.Namespace, there.Lookup = from, func(apiVersion, kind, namespace, name string) (map[string]any, error) {
			if namespace == from {
				namespace = in.Namespace
			}
			return in.Lookup(apiVersion, kind, namespace, name)
		}
		in.InPreviousNamespace = func(functions template.FuncMap) ([]*unstructured.Unstructured, error) {
			return there.pass(ctx, functions)
		}
	}

	var out *generated.Output
	if in.IsReplay && (earlier.Ledger != nil || len(earlier.Generated) > 0) {
		out, err = generated.Replay(in.Input, templates, func(all []*unstructured.Unstructured) bool { return r.manifestOf(all).HasSameObjects(earlier) })
	}
	if out == nil && err == nil {
		out, err = generated.Render(ctx, in.Input, templates)
	}
	if _, isRefusal := errors.AsType[generated.RefusalError](err); isRefusal || errors.Is(err, generated.ErrAltered) {
		return nil, err
	} else if err != nil {
		return nil, withoutInputs(err, in.Values, slices.Concat(cmp.Or(out, &generated.Output{}).Calls, earlier.Generated))
	}
	m := r.manifestOf(out.Objects)
	m.Generated, m.Ledger, m.Renewal = out.Calls, out.Ledger, out.Renewal
	m.EmptyFile, m.HasSubcharts = r.emptyFile, len(r.chart.Dependencies()) > 0
	known := map[string]bool{}
	for _, c := range earlier.Generated {
		known[string(c.Value)] = true
	}
	m.HasNewValues = slices.ContainsFunc(m.Generated, func(c generated.Call) bool { return !known[string(c.Value)] })
	return m, nil
}

// Sketch returns the objects and those of the hooks, with made-up values. It takes one pass. Its error may quote values.
func Sketch(ctx context.Context, in Input) ([]*unstructured.Unstructured, error) {
	r, err := newRenderer(in)
	if err != nil {
		return nil, err
	}
	return r.pass(ctx, generated.MadeUp())
}

// renderer has what all passes of one render share.
type renderer struct {
	Input
	chart        *chart.Chart
	capabilities *common.Capabilities
	emptyFile    string
	// given has the texts in the values, with the chart's own.
	given []string
	// parsed has the files of all passes so far, of which most differ in none.
	parsed map[renderedFile]*Manifest
	hooks  map[*unstructured.Unstructured]Hook
}

type renderedFile struct{ name, text string }

func newRenderer(in Input) (r *renderer, err error) {
	r = &renderer{Input: in, parsed: map[renderedFile]*Manifest{}, hooks: map[*unstructured.Unstructured]Hook{}}
	r.Values, _ = Normalize(in.Values).(map[string]any)
	if r.chart, err = in.Source.load(r.Values); err != nil {
		return nil, err
	}
	r.emptyFile = emptyTemplate(r.chart)
	r.capabilities, err = capabilitiesOf(r.chart, in)
	if err = cmp.Or(err, eachChart(r.chart, confineSchema), eachChart(r.chart, markTemplates)); err != nil {
		return nil, err
	}
	top, err := r.topLevel(true)
	if err != nil {
		return nil, fmt.Errorf("values.schema.json: %w", err)
	}
	r.given = TextsIn(Normalize(top["Values"]))
	return r, nil
}

func markTemplates(c *chart.Chart) error {
	c.Templates = slices.Clone(c.Templates) // Aliases of a subchart share them.
	for i, file := range c.Templates {
		if !strings.HasPrefix(path.Base(file.Name), "_") {
			c.Templates[i] = &common.File{Name: file.Name, Data: generated.Mark(path.Join(c.ChartFullPath(), file.Name), file.Data)}
		}
	}
	return nil
}

// topLevel returns a new dot for the templates, which can change it.
func (r *renderer) topLevel(validates bool) (common.Values, error) {
	values, _ := Normalize(r.Values).(map[string]any)
	options := common.ReleaseOptions{Name: r.Name, Namespace: r.Namespace, Revision: r.Revision, IsInstall: !r.IsUpgrade, IsUpgrade: r.IsUpgrade}
	return commonutil.ToRenderValuesWithSchemaValidation(r.chart, values, options, r.capabilities, !validates)
}

// pass returns the objects, and then those of the hooks.
func (r *renderer) pass(ctx context.Context, functions template.FuncMap) ([]*unstructured.Unstructured, error) {
	top, err := r.topLevel(false)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	functions["lookup"], functions["keys"], functions["values"] = r.Lookup, sortedKeys, sortedValues
	files, err := engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(ctx, r.chart, top)
	if err != nil {
		return nil, err
	}
	var objects, hooks []*unstructured.Unstructured
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(name, "NOTES.txt") {
			continue
		}
		file := renderedFile{name, files[name]}
		if r.parsed[file] == nil {
			if r.parsed[file], err = parseFile(name, file.text); err != nil {
				return nil, err
			}
		}
		for _, obj := range r.parsed[file].Objects {
			// Helm applies both of two objects with one name, so the last counts.
			objects = append(slices.DeleteFunc(objects, func(other *unstructured.Unstructured) bool {
				return obj.GetName() != "" && IsSameObject(obj, other, r.Namespace)
			}), obj.DeepCopy())
		}
		for _, hook := range r.parsed[file].Hooks {
			hook.Object = hook.Object.DeepCopy()
			hooks, r.hooks[hook.Object] = append(hooks, hook.Object), hook
		}
	}
	return append(objects, hooks...), nil
}

// manifestOf puts the result of a pass in Helm's order.
func (r *renderer) manifestOf(all []*unstructured.Unstructured) *Manifest {
	m := &Manifest{}
	for _, obj := range all {
		if hook, isHook := r.hooks[obj]; isHook {
			m.Hooks = append(m.Hooks, hook)
		} else {
			m.Objects = append(m.Objects, obj)
		}
	}
	slices.SortStableFunc(m.Objects, byKind)
	sortHooks(m.Hooks)
	for i, hook := range m.Hooks {
		if hook.Object.GetName() == "" {
			m.Hooks[i].Object = hook.Object.DeepCopy()
			m.Hooks[i].Object.SetName(fmt.Sprint(hook.Object.GetGenerateName(), r.Suffix, i))
		}
	}
	return m
}

// sortedKeys and sortedValues stand for Sprig's two, which go by Go's order of a map.
func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func sortedValues(dict map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(dict) {
		values = append(values, dict[key])
	}
	return values
}
