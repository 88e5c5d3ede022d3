package fake_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
)

var (
	_ component.DeployMigrateWaiter = &fake.Component{}
	_ backupentry.CoreDeployer      = &fake.BackupEntry{}
	_ sidecar.Ensurer               = &fake.Ensurer{}
	_ secret.Generator              = fake.Generator{}
)

func Example() {
	var calls fake.Log
	g := component.NewGraph()
	database := g.Add("database", calls.Component("database").ReadyAfter(1))
	g.Add("app", calls.Component("app"), database)

	for done := false; !done; {
		report, _ := g.Step(context.Background())
		done = report.Done
	}
	fmt.Println(calls.Calls())
	// Output: [database.Deploy database.Observe database.Deploy database.Observe app.Deploy app.Observe]
}

func TestAComponentFailsAndBlocksAsScripted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, broken := &fake.Component{}, errors.New("broken")
		assert.Equal(t, broken, c.Fail(fake.Deploy, broken).Deploy(t.Context()))
		assert.NoError(t, c.Fail(fake.Deploy, nil).Deploy(t.Context()))

		release := c.Block(fake.Wait)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		assert.ErrorIs(t, c.Wait(ctx), context.DeadlineExceeded)

		var waits sync.WaitGroup
		for range 3 {
			waits.Go(func() { assert.NoError(t, c.Wait(t.Context())) })
		}
		synctest.Wait()
		assert.Equal(t, []fake.Verb{fake.Deploy, fake.Deploy, fake.Wait, fake.Wait, fake.Wait, fake.Wait}, c.Calls())
		release()
		waits.Wait()
	})
}

func TestABackupEntryKeepsItsFirstBucket(t *testing.T) {
	b := &fake.BackupEntry{}
	require.NoError(t, b.SetForceDeletionAnnotation(t.Context()))
	for _, bucket := range []string{"first", "second"} {
		b.SetBucketName(bucket)
		require.NoError(t, b.Deploy(t.Context()))
	}
	assert.Equal(t, "first", b.GetActualBucketName())
	require.NoError(t, b.SetForceDeletionAnnotation(t.Context()))
	entry, err := b.Get(t.Context())
	require.NoError(t, err)
	assert.Len(t, entry.Annotations, 1)

	require.NoError(t, b.Destroy(t.Context()))
	_, err = b.Get(t.Context())
	assert.True(t, apierrors.IsNotFound(err))
}
