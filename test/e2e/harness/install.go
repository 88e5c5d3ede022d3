package harness

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fieldInterval is long because each look starts a process.
const fieldInterval = time.Second

// InstallCRDs applies the CRDs in a file or directory, and waits until they are served. They stay.
func (c *Cluster) InstallCRDs(t testing.TB, path string) {
	t.Helper()
	c.Kubectl(t, "apply", "--server-side", "--filename", path)
	// kubectl wait fails on a CRD that has no status yet.
	Eventually(t, func(collect *assert.CollectT) {
		_, err := c.Try(t.Context(), "", "wait", "--for=condition=Established", "--filename", path)
		assert.NoError(collect, err)
	})
}

// Install applies manifest files as a user would, with image in place of placeholder. When the test ends it
// deletes their objects and waits until they are gone, so that two operators never run at once.
func (c *Cluster) Install(t testing.TB, placeholder, image string, files ...string) {
	t.Helper()
	var documents []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		documents = append(documents, strings.ReplaceAll(string(text), placeholder, image))
	}
	manifest := strings.Join(documents, "\n---\n")
	created, err := c.Try(t.Context(), manifest, "create", "--filename", "-", "--output=name")
	require.NoError(t, err)
	t.Cleanup(func() {
		for object := range strings.FieldsSeq(created) {
			if namespace, ok := strings.CutPrefix(object, "namespace/"); ok && t.Failed() {
				c.describe(t, namespace)
			}
		}
		_, err := c.Try(context.WithoutCancel(t.Context()), manifest, "delete", "--filename", "-", "--ignore-not-found")
		assert.NoError(t, err)
	})
}

// Field returns a field of an object, such as "deployment/web", by its JSONPath in braces.
func (c *Cluster) Field(t testing.TB, namespace, object, path string) string {
	t.Helper()
	return c.Kubectl(t, "--namespace", namespace, "get", object, "--output=jsonpath="+path)
}

// AwaitField waits until [Cluster.Field] is want. The object need not exist yet.
func (c *Cluster) AwaitField(t testing.TB, namespace, object, path, want string) {
	t.Helper()
	c.awaitField(t, namespace, object, path, want, func(got string) bool { return got == want })
}

// AwaitFieldContains is AwaitField for a part of the value.
func (c *Cluster) AwaitFieldContains(t testing.TB, namespace, object, path, part string) {
	t.Helper()
	c.awaitField(t, namespace, object, path, "..."+part+"...", func(got string) bool { return strings.Contains(got, part) })
}

func (c *Cluster) awaitField(t testing.TB, namespace, object, path, want string, matches func(got string) bool) {
	t.Helper()
	args := []string{"--namespace", namespace, "get", object}
	require.EventuallyWithT(t, func(collect *assert.CollectT) {
		if got, _ := c.Try(t.Context(), "", append(args, "--output=jsonpath="+path)...); !matches(got) {
			collect.Errorf("%s of %s is %q, not %q", path, object, got, want)
		}
	}, Patience, fieldInterval)
}
