package app

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/deploykit/deploykit/internal/manifest"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/kube"
)

// A document is the form in which doguctl reads a configuration: nested maps of strings. People and
// Cloudogu's tools edit it too, so a second key beside it has the digests of deploykit's own entries.
const (
	documentKey = "config.yaml"
	derivedKey  = "config.derived"

	nullTag            = "!!null"
	maxDocumentEntries = 10_000
)

// othersEntries returns what someone else has added to the document in data, or changed in it.
func othersEntries(data kube.Data) (entries, error) {
	all, err := decodeDocument(data[documentKey])
	if err == nil {
		err = checkFiles(slices.Sorted(maps.Keys(all)))
	}
	var derived map[string]string
	_ = json.Unmarshal(data[derivedKey], &derived) // Without the digests all counts as someone's, and nothing is lost.
	maps.DeleteFunc(all, func(path string, value []byte) bool { return derived[path] == names.Digest(path, string(value)) })
	return all, err
}

// mergeDocument returns the entries of the document that follows the one in data, and its two keys.
// deploykit's entries win over those of others, and those win over the defaults.
func mergeDocument(data kube.Data, defaults, ours entries) (entries, kube.Data, error) {
	others, err := othersEntries(data)
	if err != nil {
		return nil, nil, err
	}
	given := overlay(others, ours)
	all := overlay(compatibleDefaults(defaults, given), given)
	derived := map[string]string{}
	for path, value := range all {
		if theirs, found := others[path]; !found || !bytes.Equal(theirs, value) {
			derived[path] = names.Digest(path, string(value))
		}
	}
	next := kube.Data{documentKey: data[documentKey]}
	// Comments and layout stay for as long as the entries do.
	if current, _ := decodeDocument(data[documentKey]); len(data[documentKey]) == 0 || !maps.EqualFunc(current, all, bytes.Equal) {
		if next[documentKey], err = encodeDocument(all); err != nil {
			return nil, nil, err
		}
	}
	next[derivedKey], err = json.Marshal(derived)
	return all, next, err
}

// overlay returns upper, and those of lower that leave room for it: a path is a value or a folder.
func overlay(lower, upper entries) entries {
	all, folders := entries{}, map[string]bool{}
	for file := range upper {
		for _, folder := range foldersOf(file) {
			folders[folder] = true
		}
	}
	for file, value := range lower {
		if !folders[file] && !slices.ContainsFunc(foldersOf(file), func(folder string) bool { _, isValue := upper[folder]; return isValue }) {
			all[file] = value
		}
	}
	maps.Copy(all, upper)
	return all
}

func foldersOf(file string) []string {
	var folders []string
	for folder := path.Dir(file); folder != "." && folder != "/"; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

// documentNode is a map, or a value.
type documentNode struct {
	children map[string]*documentNode
	value    string
}

// MarshalYAML quotes every value, so that no parser takes it for a number or trims it.
func (n *documentNode) MarshalYAML() (any, error) {
	if n.children != nil {
		return n.children, nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: n.value}, nil
}

func encodeDocument(all entries) ([]byte, error) {
	if err := checkFiles(slices.Sorted(maps.Keys(all))); err != nil {
		return nil, err
	}
	root := &documentNode{children: map[string]*documentNode{}}
	for path, value := range all {
		node := root
		for name := range strings.SplitSeq(path, "/") {
			if node.children == nil {
				node.children = map[string]*documentNode{}
			}
			if node.children[name] == nil {
				node.children[name] = &documentNode{}
			}
			node = node.children[name]
		}
		node.value = string(value)
	}
	return yaml.Marshal(root)
}

// decodeDocument takes a number or a boolean as it is written.
func decodeDocument(data []byte) (entries, error) {
	all := entries{}
	text, err := manifest.Text(documentKey, data)
	if err != nil {
		return nil, err
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var root yaml.Node
		switch err := decoder.Decode(&root); {
		case errors.Is(err, io.EOF):
			return all, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", documentKey, err)
		case len(all) > 0 && root.Content[0].ShortTag() != nullTag:
			return nil, fmt.Errorf("%s: line %d: only one document is allowed", documentKey, root.Line)
		}
		if err := addEntries(all, "", root.Content[0]); err != nil {
			return nil, err
		}
	}
}

func addEntries(all entries, at string, node *yaml.Node) error {
	switch {
	case node.ShortTag() == nullTag:
		return nil
	case len(all) >= maxDocumentEntries:
		return fmt.Errorf("%s has more than the limit of %d entries", documentKey, maxDocumentEntries)
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if err := addEntries(all, path.Join(at, pair[0].Value), pair[1]); err != nil {
				return err
			}
		}
		return nil
	}
	var value string
	if node.Kind != yaml.ScalarNode || at == "" || node.Decode(&value) != nil {
		return fmt.Errorf("%s: line %d: only maps and strings are allowed, without aliases", documentKey, node.Line)
	}
	all[at] = []byte(value)
	return nil
}
