// Package controller has the backup operator's controllers, each a function that builds a graph.
package controller

import (
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const (
	// Name is the operator's.
	Name = "backup-operator"
	// program is this binary, on the image's PATH.
	program = "backup"
	// imageUser is the Dockerfile's.
	imageUser = 65532
	// dataDirectory is where a claim is mounted, and so where a snapshot has its files.
	dataDirectory = "/data"
)

// Operator is what the controllers have in common.
type Operator struct {
	// Image has this binary and restic.
	Image string
	// AdoptFrom names the field managers of an earlier operator, whose sidecars, CronJobs and RBAC are taken over.
	AdoptFrom []string
}

// Setup adds the controllers to a manager.
func (o Operator) Setup(mgr manager.Manager) error {
	cluster, err := kube.FromManager(mgr, kube.Options{Name: Name})
	if err != nil {
		return err
	}
	return errors.Join(
		reconciler.Setup(mgr, cluster, o.configurations()),
		reconciler.Setup(mgr, cluster, o.backups()),
		reconciler.Setup(mgr, cluster, o.restores()),
		reconciler.Setup(mgr, cluster, o.databases()),
		reconciler.Setup(mgr, cluster, o.volumes()),
	)
}
