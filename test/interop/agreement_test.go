package interop

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	theirvector "github.com/gardener/gardener/pkg/utils/imagevector"
	theirhealth "github.com/gardener/gardener/pkg/utils/kubernetes/health"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/imagevector"
)

const samples = 5000

func pick[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

// mostly returns usual four times in five, so that inputs are often one step from the good case.
func mostly[T any](r *rand.Rand, usual T, others ...T) T {
	if r.IntN(5) > 0 {
		return usual
	}
	return pick(r, others...)
}

func withoutEmpty(values map[string]string) map[string]string {
	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	return values
}

func TestReadinessAgrees(t *testing.T) {
	r, ready, failed := rand.New(rand.NewPCG(1, 2)), 0, 0
	now := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	near := func() time.Time { return now.Add(pick(r, -time.Second, 0, 999*time.Millisecond, time.Second)) }
	for range samples {
		metadata := metav1.ObjectMeta{Generation: 2, Annotations: withoutEmpty(map[string]string{
			constants.GardenerOperation: mostly(r, "", "reconcile", "migrate", "restore", "wait-for-state"),
			constants.GardenerTimestamp: mostly(r, near().Format(time.RFC3339Nano), "", now.String(), near().In(time.FixedZone("", 3600)).Format(time.RFC3339)),
		})}
		observed := mostly[int64](r, 2, 0, 1)
		operation := mostly(r, &v1beta1.LastOperation{
			Type:           pick[v1beta1.LastOperationType](r, "Create", "Reconcile", "Migrate", "Restore", "Delete"),
			State:          mostly[v1beta1.LastOperationState](r, "Succeeded", "Pending", "Processing", "Error", "Failed", "Aborted"),
			LastUpdateTime: metav1.NewTime(near().Truncate(time.Second)),
		}, nil)
		failure := mostly(r, nil, &v1beta1.LastError{Description: "failed", Codes: []v1beta1.ErrorCode{pick(r,
			v1beta1.ErrorInfraUnauthenticated, v1beta1.ErrorInfraUnauthorized, v1beta1.ErrorInfraQuotaExceeded, v1beta1.ErrorInfraRateLimitsExceeded,
			v1beta1.ErrorInfraDependencies, v1beta1.ErrorRetryableInfraDependencies, v1beta1.ErrorInfraResourcesDepleted, v1beta1.ErrorCleanupClusterResources,
			v1beta1.ErrorConfigurationProblem, v1beta1.ErrorRetryableConfigurationProblem, v1beta1.ErrorProblematicWebhook,
		)}})

		var object client.Object
		var check theirhealth.Func
		switch r.IntN(3) {
		case 0:
			object, check = &v1beta1.BackupEntry{ObjectMeta: metadata, Status: v1beta1.BackupEntryStatus{
				ObservedGeneration: observed, LastOperation: operation, LastError: failure,
			}}, theirhealth.CheckBackupEntry
		case 1:
			object, check = &v1beta1.BackupBucket{ObjectMeta: metadata, Status: v1beta1.BackupBucketStatus{
				ObservedGeneration: observed, LastOperation: operation, LastError: failure,
			}}, theirhealth.CheckBackupBucket
		default:
			object, check = &v1alpha1.BackupEntry{ObjectMeta: metadata, Status: v1alpha1.BackupEntryStatus{DefaultStatus: v1alpha1.DefaultStatus{
				ObservedGeneration: observed, LastOperation: operation, LastError: failure,
			}}}, theirhealth.CheckExtensionObject
		}
		ours, err := health.Check(object), check(object)
		require.Equal(t, err == nil, ours.State == health.Healthy, "ours %v, Gardener's %v, for %+v", ours, err, object)
		switch {
		case err == nil:
			ready++
		case ours.State == health.Failed || ours.Reason == "OperationError" && failure != nil:
			failed++
			require.Equal(t, helper.HasNonRetryableErrorCode(*failure), ours.State == health.Failed, "%v", failure.Codes)
		}
	}
	assert.Greater(t, ready, samples/10)
	assert.Greater(t, failed, samples/50)
}

func randomVector(t *testing.T, r *rand.Rand) []byte {
	versionRange := func() string {
		return pick(r, "", "", "", "", "", "", ">= 1.31", "< 1.32", "1.31.x", "1.31", "1.31.2", "v1.32.0", "= 1.31", "~1.30", "1.30.0 - 1.31.5", "1.30.1 || >= 1.32")
	}
	images := make([]map[string]any, r.IntN(7))
	for i := range images {
		fields := map[string]string{
			"name": mostly(r, "a", "b"), "runtimeVersion": versionRange(), "targetVersion": versionRange(), "version": mostly(r, "", "7"),
		}
		if place := "r" + strconv.Itoa(r.IntN(1000)); r.IntN(4) == 0 {
			fields["ref"] = place + ":1"
		} else {
			fields["repository"], fields["tag"] = place, pick(r, "", "v1", "v2", "sha256:ab")
		}
		if r.IntN(100) == 0 {
			fields[pick(r, "name", "ref", "repository", "tag", "targetVersion")] = pick(r, "", "oops")
		}
		images[i] = map[string]any{"architectures": mostly[[]string](r, nil, []string{}, []string{"amd64"}, []string{"arm64"}, []string{"arm64", "amd64"})}
		for key, value := range withoutEmpty(fields) {
			images[i][key] = value
		}
	}
	data, err := json.Marshal(map[string]any{"images": images})
	require.NoError(t, err)
	return data
}

func TestImageSelectionAgrees(t *testing.T) {
	r, found := rand.New(rand.NewPCG(3, 4)), 0
	read := func(data []byte) (imagevector.Vector, theirvector.ImageVector) {
		ours, ourErr := imagevector.Parse(data)
		theirs, _, err := theirvector.Read(data)
		require.Equal(t, err == nil, ourErr == nil, "ours %v, Gardener's %v, for %s", ourErr, err, data)
		return ours, theirs
	}
	version := func() string {
		return pick(r, "", "1.30.1", "1.31.0", "1.31.2", "v1.31.2-rc1", "1.32", "1.32.0+k3s", "1.33.0~1", "junk")
	}
	for range samples {
		base, overwrite := randomVector(t, r), []byte(nil)
		ours, theirs := read(base)
		if r.IntN(2) == 0 {
			overwrite = randomVector(t, r)
			ourOverwrite, theirOverwrite := read(overwrite)
			ours, theirs = ours.Merge(ourOverwrite), theirvector.MergeImageVectors(theirs, theirOverwrite)
		}
		q := imagevector.Query{RuntimeVersion: version(), TargetVersion: version(), Architecture: pick(r, "", "amd64", "arm64", "arm64", "s390x")}
		var options []theirvector.FindOptionFunc
		if q.RuntimeVersion != "" {
			options = append(options, theirvector.RuntimeVersion(q.RuntimeVersion))
		}
		if q.TargetVersion != "" {
			options = append(options, theirvector.TargetVersion(q.TargetVersion))
		}
		if q.Architecture != "" {
			options = append(options, theirvector.Architecture(q.Architecture))
		}

		got, ourErr := ours.Find("a", q)
		want, err := theirs.FindImage("a", options...)
		input := []any{"%+v in %s with %s", q, base, overwrite}
		require.Equal(t, err == nil, ourErr == nil, input...)
		if err == nil {
			found++
			require.Equal(t, want.String(), got.String(), input...)
			require.Equal(t, ptr.Deref(want.Version, ""), got.Version, input...)
		}
	}
	assert.Greater(t, found, samples/4)
}
