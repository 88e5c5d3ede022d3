package fake_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/deploytest/fake"
)

func TestARestoredBackupEntryHasTheNewBucket(t *testing.T) {
	b := &fake.BackupEntry{}
	b.SetBucketName("old")
	require.NoError(t, b.Deploy(t.Context()))
	b.SetBucketName("new")
	require.NoError(t, b.Restore(t.Context(), nil))
	assert.Equal(t, "new", b.GetActualBucketName())
}
