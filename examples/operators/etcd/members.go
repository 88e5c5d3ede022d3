package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/statefulset"
)

// member is what etcd knows of one. A member that has never started has no name.
type member struct {
	ID, Name string
	PeerURLs []string
}

func etcdMembers(o objects) *statefulset.Members {
	return &statefulset.Members{Inspect: o.inspect, StepDown: o.stepDown, Join: o.join, Leave: o.leave}
}

func (o objects) inspect(ctx context.Context, pod *corev1.Pod) (statefulset.Member, error) {
	var status struct {
		Leader string
		Header struct {
			MemberID string `json:"member_id"`
		}
	}
	// A member answers a read only when it has all that the leader has committed.
	err := cmp.Or(o.call(ctx, pod.Status.PodIP, "kv/range", map[string][]byte{"key": {0}}, &struct{}{}),
		o.call(ctx, pod.Status.PodIP, "maintenance/status", struct{}{}, &status))
	return statefulset.Member{Leader: status.Leader == status.Header.MemberID, InSync: true}, err
}

// stepDown hands over to the lowest member, which no shrinking removes.
func (o objects) stepDown(ctx context.Context, pod *corev1.Pod) error {
	_, all, err := o.listMembers(ctx)
	if all = slices.DeleteFunc(all, func(m member) bool { return m.Name == pod.Name || m.Name == "" }); len(all) == 0 {
		return cmp.Or(err, errors.New("no other member has started"))
	}
	next := slices.MinFunc(all, func(a, b member) int { return cmp.Compare(a.Name, b.Name) })
	return o.call(ctx, pod.Status.PodIP, "maintenance/transfer-leadership", map[string]string{"targetID": next.ID}, &struct{}{})
}

// join also notes how many members there are, which the new one must be told when it starts.
func (o objects) join(ctx context.Context, pod string) error {
	service, all, err := o.listMembers(ctx)
	if err == nil && !slices.ContainsFunc(all, o.isIn(pod)) {
		err = o.call(ctx, service, "cluster/member/add", map[string][]string{"peerURLs": {o.peerURL(pod)}}, &struct{}{})
		all = append(all, member{})
	}
	if err != nil {
		return err
	}
	return o.scope.SetNote(ctx, sizeNote, strconv.Itoa(len(all)))
}

func (o objects) leave(ctx context.Context, pod string) error {
	service, all, err := o.listMembers(ctx)
	if i := slices.IndexFunc(all, o.isIn(pod)); i >= 0 {
		return o.call(ctx, service, "cluster/member/remove", map[string]string{"ID": all[i].ID}, &struct{}{})
	}
	return err
}

func (o objects) isIn(pod string) func(member) bool {
	return func(m member) bool { return slices.Contains(m.PeerURLs, o.peerURL(pod)) }
}

func (o objects) listMembers(ctx context.Context) (serviceIP string, all []member, err error) {
	var service corev1.Service
	var list struct{ Members []member }
	if err = o.scope.Get(ctx, client.ObjectKey{Namespace: o.etcd.Namespace, Name: o.name()}, &service); err == nil {
		err = o.call(ctx, service.Spec.ClusterIP, "cluster/member/list", struct{}{}, &list)
	}
	return service.Spec.ClusterIP, list.Members, err
}

// call sends one request to etcd's JSON gateway, with the present certificate of the clients.
func (o objects) call(ctx context.Context, ip, path string, request, reply any) error {
	var secret corev1.Secret
	if err := o.scope.Get(ctx, client.ObjectKey{Namespace: o.etcd.Namespace, Name: o.scope.Name("client")}, &secret); err != nil {
		return err
	}
	pair, pairErr := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
	body, bodyErr := json.Marshal(request)
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+net.JoinHostPort(ip, strconv.Itoa(clientPort))+"/v3beta/"+path, bytes.NewReader(body))
	if err := errors.Join(pairErr, bodyErr, err); err != nil {
		return err
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, RootCAs: x509.NewCertPool(), ServerName: o.host("")}
	config.RootCAs.AppendCertsFromPEM(secret.Data["ca.crt"])
	response, err := (&http.Transport{TLSClientConfig: config, DisableKeepAlives: true}).RoundTrip(post)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("etcd refuses %s: %.200s", path, answer)
	}
	return cmp.Or(err, json.Unmarshal(answer, reply))
}
