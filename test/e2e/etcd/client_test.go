package etcd_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/test/e2e/harness"
)

const (
	requestTimeout = 2 * time.Second
	pause          = 100 * time.Millisecond
)

// call sends one request to etcd's JSON gateway, on a new connection and with the client's present certificate.
func (s *site) call(ctx context.Context, path string, request map[string][]byte, reply any) error {
	var service corev1.Service
	var secret corev1.Secret
	if err := errors.Join(s.get("store", &service), s.get("store-client", &secret)); err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
	if err != nil {
		return err
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, RootCAs: x509.NewCertPool(), ServerName: "store." + s.namespace + ".svc"}
	config.RootCAs.AppendCertsFromPEM(secret.Data["ca.crt"])
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+net.JoinHostPort(service.Spec.ClusterIP, "2379")+"/v3beta/"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: requestTimeout, Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}}).Do(post)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("etcd has answered %s", response.Status)
	}
	return json.NewDecoder(response.Body).Decode(reply)
}

// repeat calls do until the result is called.
func (s *site) repeat(do func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(s.t.Context())
	var running sync.WaitGroup
	running.Go(func() { wait.UntilWithContext(ctx, do, pause) })
	s.t.Cleanup(running.Wait)
	return func() {
		cancel()
		running.Wait()
	}
}

// startWriter writes one key after the other, each until it is acknowledged. Its result checks that all are there.
func (s *site) startWriter() (stopAndCheck func()) {
	acknowledged, retries, longest, last := 0, 0, time.Duration(0), time.Now()
	stop := s.repeat(func(ctx context.Context) {
		err := s.call(ctx, "kv/put", map[string][]byte{"key": []byte("k" + strconv.Itoa(acknowledged)), "value": []byte("v")}, &struct{}{})
		if err == nil {
			acknowledged, longest, last = acknowledged+1, max(longest, time.Since(last)), time.Now()
			return
		}
		retries++
		assert.NotRegexp(s.t, "x509|certificate", err.Error(), "no handshake may fail for a certificate")
	})
	return func() {
		stop()
		s.t.Logf("%d writes were acknowledged, with %d retries; the longest took %s", acknowledged, retries, longest)
		var stored struct{ Kvs []struct{ Key []byte } }
		harness.Eventually(s.t, func(collect *assert.CollectT) {
			assert.NoError(collect, s.call(s.t.Context(), "kv/range", map[string][]byte{"key": []byte("k"), "range_end": []byte("l")}, &stored))
		})
		found := map[string]bool{}
		for _, kv := range stored.Kvs {
			found[string(kv.Key)] = true
		}
		require.Positive(s.t, acknowledged)
		for i := range acknowledged {
			require.True(s.t, found["k"+strconv.Itoa(i)], "the write %d is lost", i)
		}
	}
}

// watchQuorum fails the test if fewer than two members run at any time.
func (s *site) watchQuorum() (stop func()) {
	return s.repeat(func(ctx context.Context) {
		var pods corev1.PodList
		if s.Client.List(ctx, &pods, client.InNamespace(s.namespace), client.MatchingLabels{"app.kubernetes.io/name": "etcd"}) != nil {
			return
		}
		running := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
			return pod.DeletionTimestamp != nil || len(pod.Status.ContainerStatuses) == 0 || pod.Status.ContainerStatuses[0].State.Running == nil
		})
		assert.GreaterOrEqual(s.t, len(running), 2)
	})
}
