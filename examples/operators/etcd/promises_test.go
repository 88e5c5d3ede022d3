package main

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/examples/operators/etcd/api/v1alpha1"
)

func TestThePromisesHold(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-operators" runs this`)
	}
	tuned, upgraded := sample(""), sample("")
	tuned.Spec.Config, tuned.Spec.CARotation = map[string]string{"ETCD_LOG_LEVEL": "debug"}, "second"
	tuned.Spec.Replicas, tuned.Spec.Protected = 4, true
	upgraded.Spec.Version, upgraded.Spec.Storage = "3.6.1", resource.MustParse("2Gi")
	operatortest.Run(t, cp, operatortest.Subject[*v1alpha1.Etcd]{
		Options: etcdOperator.options,
		Specs:   []*v1alpha1.Etcd{sample(""), tuned, upgraded},
		Allows:  func(earlier, later *v1alpha1.Etcd) bool { return earlier.Spec.Version <= later.Spec.Version },
	})
}
