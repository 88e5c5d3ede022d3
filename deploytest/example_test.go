package deploytest_test

import (
	"context"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
)

// A write can succeed although its sender sees an error. Here cp is the
// package's control plane, which TestMain got from [deploytest.Main].
func Example() {
	ctx := context.Background()
	tap := deploytest.NewTap(cp.Config())
	c, err := client.New(tap.Config(), client.Options{})
	if err != nil {
		log.Fatal(err)
	}

	tap.LoseReply(1)
	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "settings"}}
	fmt.Println("create failed:", c.Create(ctx, settings) != nil)
	fmt.Println("delete failed:", c.Delete(ctx, settings) != nil)
	for _, write := range tap.Writes() {
		fmt.Println(write)
	}
	// Output:
	// create failed: true
	// delete failed: false
	// POST /api/v1/namespaces/default/configmaps
	// DELETE /api/v1/namespaces/default/configmaps/settings
}
