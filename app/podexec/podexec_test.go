package podexec_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/podexec"
	"github.com/deploykit/deploykit/component"
)

// serve lists the pods, and refuses each exec after reporting it. Commands that run are tested with real pods.
func serve(execs chan<- *http.Request, pods ...corev1.Pod) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/exec") {
			execs <- r
			w.WriteHeader(http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(corev1.PodList{Items: pods})
	}))
}

func pod(name string, ready corev1.ConditionStatus) corev1.Pod {
	return corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.PodStatus{
		Conditions:        []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}},
		ContainerStatuses: []corev1.ContainerStatus{{Name: "db", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}},
	}}
}

func TestOnlyAReadyPodIsUsedUnlessAllowed(t *testing.T) {
	leaving := pod("leaving", corev1.ConditionTrue)
	leaving.DeletionTimestamp = new(metav1.Now())
	execs := make(chan *http.Request, 2)
	server := serve(execs, leaving, pod("starting", corev1.ConditionFalse))
	defer server.Close()
	executor, err := podexec.New(&rest.Config{Host: server.URL}, podexec.Options{})
	require.NoError(t, err)
	command := app.Command{Namespace: "apps", Labels: map[string]string{"dogu": "db"}, Container: "db", Args: []string{"/create", "a b; $c"}}

	_, err = executor.Exec(t.Context(), command)
	var pending *component.PendingError
	require.ErrorAs(t, err, &pending)
	assert.Positive(t, pending.RetryAfter)

	command.AllowUnready = true
	_, err = executor.Exec(t.Context(), command)
	require.ErrorContains(t, err, "/create in pod starting")
	require.Len(t, execs, 2, "a WebSocket, and then SPDY")
	query := (<-execs).URL.Query()
	assert.Equal(t, command.Args, query["command"])
	assert.NotContains(t, query, "tty")
}

func Example() {
	server := serve(nil) // An API server without pods.
	executor, err := podexec.New(&rest.Config{Host: server.URL}, podexec.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	_, err = executor.Exec(context.Background(), app.Command{
		Namespace: "apps", Labels: map[string]string{"dogu": "db"}, Container: "db", Args: []string{"/create-sa.sh", "wiki"},
	})
	fmt.Println(err)
	// Output: pending: NoPod: no pod with dogu=db is ready
}
