package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"

	"sigs.k8s.io/yaml"
)

const (
	sensitive = "/etc/ces/config/sensitive/config.yaml"
	normal    = "/etc/ces/config/normal/config.yaml"
	global    = "/etc/ces/config/global/config.yaml"
	// local is the only one that doguctl writes.
	local = "/var/ces/config/local.yaml"
)

func config(args []string) {
	switch {
	case args[0] == "--global":
		fmt.Println(setting(args[1], global))
	case args[0] == "--encrypted":
		config(args[1:])
	case len(args) == 1:
		fmt.Println(setting(args[0], sensitive, normal, local))
	default:
		root := load(local)
		folder, name := folderOf(root, args[0])
		folder[name] = args[1]
		must(0, os.WriteFile(local, must(yaml.Marshal(root)), 0o644))
	}
}

// setting returns the value from the first file that has one, or else the descriptor's default.
func setting(path string, files ...string) string {
	for _, file := range files {
		folder, name := folderOf(load(file), path)
		if value, found := folder[name]; found {
			return value.(string)
		}
	}
	for _, declared := range descriptorOf(must(os.Hostname())).Configuration {
		if declared.Name == path && declared.Default != "" {
			return declared.Default
		}
	}
	log.Fatalf("%s has no value", path)
	return ""
}

func load(file string) map[string]any {
	root := map[string]any{}
	if text, err := os.ReadFile(file); file != local || !errors.Is(err, fs.ErrNotExist) {
		must(0, yaml.Unmarshal(must(text, err), &root))
	}
	return root
}

// folderOf returns the map that holds a path's last name, and makes it if need be. Only a slash nests.
func folderOf(root map[string]any, path string) (folder map[string]any, name string) {
	first, rest, isNested := strings.Cut(path, "/")
	if !isNested {
		return root, path
	}
	if root[first] == nil {
		root[first] = map[string]any{}
	}
	return folderOf(root[first].(map[string]any), rest)
}
