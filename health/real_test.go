//go:build realdata

package health_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/health"
)

func TestCapturedObjects(t *testing.T) {
	const dir = "../../shared/data/health"
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	require.NoError(t, err)
	differences := map[string]struct {
		state health.State
		why   string
	}{
		"pod-running-restart-onfailure.yaml": {health.Degraded, "a crash loop is trouble under any restart policy, and a wait should name it"},
		"knative-service.yaml":               {health.Progressing, "Argo CD has no verdict; no controller has reported yet"},
		"application-healthy.yaml":           {health.Healthy, "Argo CD has no verdict; there is a status, and no condition against it"},
		"application-degraded.yaml":          {health.Degraded, "Argo CD has no verdict; status.health.status says so"},
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		name, verdict, _ := strings.Cut(row, "\t")
		t.Run(name, func(t *testing.T) {
			document, err := os.ReadFile(filepath.Join(dir, name))
			require.NoError(t, err)
			got := check(t, document).State
			if d, ok := differences[name]; ok {
				assert.Equal(t, d.state, got, d.why)
			} else if verdict == "Degraded" {
				assert.Contains(t, []health.State{health.Degraded, health.Failed}, got)
			} else {
				assert.Equal(t, health.State(verdict), got)
			}
		})
	}
}

// The verdicts are those of Argo CD's contributors.
func TestConventionsOnRealObjects(t *testing.T) {
	lines, err := os.ReadFile("../../shared/data/custom-resources/verdicts.jsonl")
	require.NoError(t, err)
	var bad, passed, good, refused int
	for line := range bytes.Lines(lines) {
		var captured struct {
			Verdict health.State
			Object  unstructured.Unstructured
		}
		require.NoError(t, json.Unmarshal(line, &captured))
		state := health.Check(&captured.Object).State
		switch captured.Verdict {
		case health.Healthy:
			if good++; state != health.Healthy {
				refused++
			}
		case health.Degraded, health.Progressing:
			if bad++; state == health.Healthy || state == health.Suspended {
				passed++
			}
		default:
		}
	}
	t.Logf("%d of %d bad objects pass, and %d of %d healthy ones do not", passed, bad, refused, good)
	assert.LessOrEqual(t, float64(passed)/float64(bad), 0.15)
	assert.LessOrEqual(t, float64(refused)/float64(good), 0.05)
}
