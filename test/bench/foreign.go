package main

import (
	"context"
	goruntime "runtime"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func ignoreForeign(ctx context.Context, srv *server, s settings) {
	const foreign, size = 5000, 10_000
	namespace := srv.namespace(ctx)
	measure := func() (held samples) {
		for range s.rounds + 1 {
			lifetime, stop := context.WithCancel(ctx)
			deploy := startOurs(lifetime, srv, deploytest.NewTap(srv.config))
			pass(lifetime, deploy, namespace, s.scopes, "a")
			must(deploy(lifetime, []client.Object{&corev1.Secret{ObjectMeta: fixture.Meta(namespace, "ours")}}))
			reader := srv.cluster(lifetime, deploytest.NewTap(srv.config), "reader").Scope(namespace, "reader")
			for i := range s.scopes { // Enough for a watch on all Secrets.
				must(client.IgnoreNotFound(reader.Get(lifetime, client.ObjectKey{Name: nameOf(i)}, &corev1.Secret{})))
			}
			held = append(held, heap())
			goruntime.KeepAlive(deploy)
			goruntime.KeepAlive(reader)
			stop()
		}
		return held[1:] // The first round writes.
	}
	without := measure()
	inParallel(ctx, foreign, func(i int) error {
		metadata, data := fixture.Meta(namespace, "foreign-"+strconv.Itoa(i)), map[string]string{"data": strings.Repeat("x", size)}
		if i%2 == 0 {
			return srv.admin.Create(ctx, &corev1.Secret{ObjectMeta: metadata, StringData: data})
		}
		return srv.admin.Create(ctx, &corev1.ConfigMap{ObjectMeta: metadata, Data: data})
	})
	with := measure()
	table("5,000 foreign Secrets and ConfigMaps of 10 KB in our namespace", "", "The process's heap in KB", "Ratio")
	row("Without", without.String(), "1")
	row("With", with.String(), figure(with.median()/without.median()))
}
