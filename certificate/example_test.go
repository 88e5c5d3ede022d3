package certificate_test

import (
	"context"
	"fmt"

	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

func Example() {
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	s, g := cluster.Scope("default", "shop"), component.NewGraph()

	ca := certificate.NewCA(s, certificate.CAValues{Name: s.Name("ca"), RotationKey: "2027"})
	server := certificate.New(s, certificate.Values{Name: s.Name("tls"), CA: ca, Usage: certificate.Server, DNSNames: []string{"shop.default.svc"}})
	g.Add("tls", server, g.Add("ca", ca))

	report, err := g.Step(context.Background())
	fmt.Printf("renewal in %.0f days %v\n", report.RetryAfter.Hours()/24, err)
	// Output: renewal in 60 days <nil>
}
