// Command doguctl stands in for Cloudogu's, with the commands config, state and healthy. It reads the files
// where that one is known to.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
)

const stateFile = "/var/ces/state/state"

func main() {
	switch args := os.Args[1:]; {
	case args[0] == "config":
		config(args[1:])
	case args[0] == "state" && len(args) == 2:
		must(0, os.WriteFile(stateFile, []byte(args[1]), 0o644))
	case args[0] == "state":
		fmt.Println(read(stateFile))
	case args[0] == "healthy":
		fmt.Println(read("/etc/ces/health/" + args[1]))
	case args[0] == "image":
		d := descriptorOf(args[1])
		fmt.Println(d.Image + ":" + d.Version)
	default:
		log.Fatalf("unknown command %q", args)
	}
}

type descriptor struct {
	Image, Version string
	Configuration  []struct{ Name, Default string }
}

func descriptorOf(app string) (d descriptor) {
	folder := "/etc/ces/dogu_json/" + app + "/"
	must(0, json.Unmarshal([]byte(read(folder+read(folder+"current"))), &d))
	return d
}

func read(file string) string { return string(must(os.ReadFile(file))) }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
