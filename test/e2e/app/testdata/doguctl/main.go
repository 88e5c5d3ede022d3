// Command doguctl stands in for Cloudogu's, with the commands config, state and healthy. It reads the files
// where that one is known to.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"sigs.k8s.io/yaml"
)

const stateFile = "/var/ces/state/state"

func main() {
	switch args := os.Args[1:]; {
	case args[0] == "config" && len(args) == 2:
		fmt.Println(setting("normal", args[1]))
	case args[0] == "config":
		fmt.Println(setting(map[string]string{"--encrypted": "sensitive", "--global": "global"}[args[1]], args[2]))
	case args[0] == "state" && len(args) == 2:
		must(0, os.WriteFile(stateFile, []byte(args[1]), 0o644))
	case args[0] == "state":
		fmt.Println(read(stateFile))
	case args[0] == "healthy":
		fmt.Println(read("/etc/ces/health/" + args[1]))
	case args[0] == "image":
		folder := "/etc/ces/dogu_json/" + args[1] + "/"
		var descriptor struct{ Image, Version string }
		must(0, json.Unmarshal([]byte(read(folder+read(folder+"current"))), &descriptor))
		fmt.Println(descriptor.Image + ":" + descriptor.Version)
	default:
		log.Fatalf("unknown command %q", args)
	}
}

func setting(configuration, path string) string {
	var node any
	must(0, yaml.Unmarshal([]byte(read("/etc/ces/config/"+configuration+"/config.yaml")), &node))
	for key := range strings.SplitSeq(path, "/") {
		node = node.(map[string]any)[key]
	}
	return node.(string)
}

func read(file string) string { return string(must(os.ReadFile(file))) }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
