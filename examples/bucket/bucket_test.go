package bucket_test

import (
	"context"
	"crypto/rand"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/deploytest/fake"
	"github.com/deploykit/deploykit/examples/bucket"
	"github.com/deploykit/deploykit/kube"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) { os.Exit(deploytest.Main(m, &cp, deploytest.Options{})) }

// cloud holds bucket names by tag.
type cloud struct{ buckets sync.Map }

func (c *cloud) Ensure(_ context.Context, tag string) (string, error) {
	name, _ := c.buckets.LoadOrStore(tag, "bucket-"+strings.ToLower(rand.Text()))
	return name.(string), nil
}

func (c *cloud) Delete(_ context.Context, tag string) error {
	c.buckets.Delete(tag)
	return nil
}

func (c *cloud) names() (names []string) {
	for _, name := range c.buckets.Range {
		names = append(names, name.(string))
	}
	return names
}

func TestTheScheduleGetsTheBucketsName(t *testing.T) {
	ctx, provider, c := t.Context(), &cloud{}, clientfake.NewFakeClient()
	cluster := fake.NewCluster(t, c)

	g := bucket.Graph(cluster.Scope("default", "shop"), provider)
	require.NoError(t, g.Deploy(ctx))
	fake.MarkReady(t, c)
	require.NoError(t, g.Wait(ctx))

	var schedule batchv1.CronJob
	require.NoError(t, c.Get(ctx, client.ObjectKey{Namespace: "default", Name: "shop-backup"}, &schedule))
	assert.Equal(t, provider.names(), schedule.Spec.JobTemplate.Spec.Template.Spec.Containers[0].Args)
	require.NoError(t, g.Destroy(ctx))
	assert.Empty(t, provider.names())
}

func TestItKeepsThePromises(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-long" runs this`)
	}
	provider := &cloud{}
	conformance.Run(t, cp, conformance.Subject{
		Build:         func(s *kube.Scope) component.DeployMigrateWaiter { return bucket.Graph(s, provider) },
		External:      provider.names,
		ClearExternal: provider.buckets.Clear,
		Volatile:      regexp.MustCompile(`bucket-\w{26}`),
	})
}
