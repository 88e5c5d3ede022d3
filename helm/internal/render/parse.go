package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/manifest"
)

// lineEnd matches those of YAML, of which kubectl's reader misses a lone CR.
var lineEnd = regexp.MustCompile(`\r\n?`)

// parseFile returns what one template has rendered.
func parseFile(name, text string) (*Manifest, error) {
	hooks, regular, err := releaseutil.SortManifests(map[string]string{name: string(manifest.RespellEscapes([]byte(text)))}, nil, releaseutil.InstallOrder)
	if err != nil {
		return nil, err
	}
	m := &Manifest{}
	for _, document := range regular {
		objects, err := parse(name, document.Content+"\n") // Helm adds that, and it can belong to a last block of text.
		if err != nil {
			return nil, err
		}
		m.Objects = append(m.Objects, objects...)
	}
	m.Hooks, err = parseHooks(hooks)
	return m, err
}

// parseStream reads any number of YAML or JSON documents with kubectl's reader, as Helm does when it applies them.
func parseStream(file string, data []byte) (all []*unstructured.Unstructured, _ error) {
	text, err := manifest.Text(file, data)
	if err != nil {
		return nil, err
	}
	text = lineEnd.ReplaceAll(text, []byte("\n"))
	for documents := utilyaml.NewYAMLOrJSONDecoder(bytes.NewReader(manifest.RespellEscapes(text)), len(text)+1); ; {
		var document json.RawMessage
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		objects, err := parseJSON(file, document)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
}

// endLine does what kubectl's reader does to a hook.
func endLine(document string) string { return strings.TrimSuffix(document, "\n") + "\n" }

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
	return parseJSON(file, data)
}

func parseJSON(file string, data []byte) ([]*unstructured.Unstructured, error) {
	if len(data) == 0 || string(data) == "null" || string(data) == "{}" {
		return nil, nil
	}
	objects, err := manifest.Parse(file, data)
	for _, obj := range objects {
		if texts, isMap := obj.Object["stringData"].(map[string]any); isMap && obj.GetKind() == "Secret" {
			for key, text := range texts {
				if text == nil { // The server takes it so.
					texts[key] = ""
				}
			}
		}
	}
	return objects, err
}

func parseHooks(hooks []*release.Hook) (parsed []Hook, err error) {
	for _, h := range hooks {
		hook := Hook{weight: h.Weight}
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
		objects, err := parse(h.Path, endLine(h.Manifest))
		if err != nil {
			return nil, err
		}
		for _, hook.Object = range objects {
			parsed = append(parsed, hook)
		}
	}
	return parsed, nil
}

// byKind is the order in which Helm installs: the kinds that it knows, and then the others by name.
func byKind(a, b *unstructured.Unstructured) int {
	rank := func(obj *unstructured.Unstructured) uint {
		return uint(slices.Index(releaseutil.InstallOrder, obj.GetKind())) //nolint:gosec // An unknown kind is to come last.
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.GetKind(), b.GetKind()))
}

func sortHooks(hooks []Hook) {
	slices.SortStableFunc(hooks, func(a, b Hook) int {
		return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.Object.GetName(), b.Object.GetName()), byKind(a.Object, b.Object))
	})
}
