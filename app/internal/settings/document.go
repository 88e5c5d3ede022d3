package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/deploykit/deploykit/internal/manifest"
	"github.com/deploykit/deploykit/internal/names"
)

// A document is the form in which doguctl reads a configuration: nested maps of strings. People and
// Cloudogu's tools edit it too, so a second key beside it has the digests of deploykit's own entries.
const (
	DocumentKey = "config.yaml"
	DerivedKey  = "config.derived"
)

const (
	nullTag            = "!!null"
	maxDocumentEntries = 10_000
)

// OthersEntries returns what someone else has added to the document in data, or changed in it.
func OthersEntries(data map[string][]byte) (Entries, error) {
	all, err := decodeDocument(data[DocumentKey])
	if err == nil {
		err = CheckPaths(all)
	}
	var derived map[string]string
	_ = json.Unmarshal(data[DerivedKey], &derived) // Without the digests all counts as someone's, and nothing is lost.
	maps.DeleteFunc(all, func(path string, value []byte) bool { return derived[path] == names.Digest(path, string(value)) })
	return all, err
}

// MergeDocument returns the entries of the document that follows the one in data, and its two keys.
// deploykit's entries win over those of others. Defaults do not belong here: doguctl reads them from the
// descriptor, and in a document they would hide what the application has stored itself.
func MergeDocument(data map[string][]byte, ours Entries) (Entries, map[string][]byte, error) {
	others, err := OthersEntries(data)
	if err != nil {
		return nil, nil, err
	}
	all := Overlay(others, ours)
	derived := map[string]string{}
	for path, value := range all {
		if theirs, found := others[path]; !found || !bytes.Equal(theirs, value) {
			derived[path] = names.Digest(path, string(value))
		}
	}
	next := map[string][]byte{DocumentKey: data[DocumentKey]}
	// Comments and layout stay for as long as the entries do.
	if current, _ := decodeDocument(data[DocumentKey]); len(data[DocumentKey]) == 0 || !maps.EqualFunc(current, all, bytes.Equal) {
		if next[DocumentKey], err = encodeDocument(all); err != nil {
			return nil, nil, err
		}
	}
	next[DerivedKey], err = json.Marshal(derived)
	return all, next, err
}

// EntriesOf returns the entries of the document in data. A document that cannot be read is one entry, its text.
func EntriesOf(data map[string][]byte) Entries {
	all, err := decodeDocument(data[DocumentKey])
	if err != nil {
		return Entries{DocumentKey: data[DocumentKey]}
	}
	return all
}

// Digest identifies the entries of some configurations.
func Digest(configurations ...Entries) string {
	text, _ := json.Marshal(configurations) // Strings and bytes cannot fail.
	return names.Digest(string(text))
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

func encodeDocument(all Entries) ([]byte, error) {
	if err := CheckPaths(all); err != nil {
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
func decodeDocument(data []byte) (Entries, error) {
	all := Entries{}
	root, err := manifest.Document(DocumentKey, data)
	if root != nil {
		err = addEntries(all, "", root)
	}
	if err != nil {
		return nil, err
	}
	return all, nil
}

func addEntries(all Entries, at string, node *yaml.Node) error {
	switch {
	case node.ShortTag() == nullTag:
		return nil
	case len(all) >= maxDocumentEntries:
		return fmt.Errorf("%s has more than the limit of %d entries", DocumentKey, maxDocumentEntries)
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
		return fmt.Errorf("%s: line %d: only maps and strings are allowed, without aliases", DocumentKey, node.Line)
	}
	all[at] = []byte(value)
	return nil
}
