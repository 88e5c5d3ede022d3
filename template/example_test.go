package template_test

import (
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/template"
)

func ExampleRender() {
	container := &corev1.Container{
		Image: `backup:{{ default "stable" .Version }}`,
		Args:  []string{"-c", "dump {{ shellQuote .Database }}"},
	}
	rendered, err := template.Render(container, map[string]any{"Database": "shop; reboot"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rendered.Image)
	fmt.Println(rendered.Args[1])

	_, err = template.Render(container, nil)
	fmt.Println(err)
	// Output:
	// backup:stable
	// dump 'shop; reboot'
	// template in args[1]: line 1: .Database has no value: check the spelling, or give it a default
}

func ExampleManifests() {
	source := []byte(`
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Name }}-settings
data:
  agent: {{ .Agent }}
  motto: {{ .Motto }}
`)
	objects, err := template.Manifests("settings.yaml", source, map[string]any{
		"Name": "shop", "Agent": "007", "Motto": "a\n---\nkind: Secret",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d %s %q\n", len(objects), objects[0].GetName(), objects[0].Object["data"])
	// Output: 1 shop-settings map["agent":"007" "motto":"a\n---\nkind: Secret"]
}
