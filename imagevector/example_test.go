package imagevector_test

import (
	"fmt"
	"log"

	"github.com/deploykit/deploykit/imagevector"
)

func Example() {
	images, err := imagevector.Parse([]byte(`
images:
- {name: agent, repository: example.com/agent, tag: v1}
- {name: agent, repository: example.com/agent, tag: v2, targetVersion: ">= 1.33"}
`))
	if err != nil {
		log.Panic(err)
	}
	for _, version := range []string{"1.32.4", "1.34.0-rc1"} {
		fmt.Println(images.Find("agent", imagevector.Query{TargetVersion: version}))
	}
	// Output:
	// example.com/agent:v1 <nil>
	// example.com/agent:v2 <nil>
}
