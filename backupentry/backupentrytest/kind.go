package backupentrytest

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// kind is one of the four kinds that the controller serves.
type kind struct {
	core      bool
	entry     bool
	finalizer string
	newList   func() client.ObjectList
	newObject func() subject
}

// subject is an object of any kind, with pointers to the status fields that all have.
type subject struct {
	client.Object
	lastOperation      **v1beta1.LastOperation
	lastError          **v1beta1.LastError
	observedGeneration *int64
	// unstripped says that Gardener's API server would have left the operation annotation in place. It asks for nothing then.
	unstripped bool
}

var kinds = []*kind{
	{
		core: true, entry: true, finalizer: v1beta1.GardenerName,
		newList: func() client.ObjectList { return &v1beta1.BackupEntryList{} },
		newObject: func() subject {
			e := &v1beta1.BackupEntry{}
			return subject{e, &e.Status.LastOperation, &e.Status.LastError, &e.Status.ObservedGeneration, false}
		},
	},
	{
		core: true, finalizer: v1beta1.GardenerName,
		newList: func() client.ObjectList { return &v1beta1.BackupBucketList{} },
		newObject: func() subject {
			b := &v1beta1.BackupBucket{}
			return subject{b, &b.Status.LastOperation, &b.Status.LastError, &b.Status.ObservedGeneration, false}
		},
	},
	{
		entry: true, finalizer: "extensions.gardener.cloud/backupentry",
		newList: func() client.ObjectList { return &v1alpha1.BackupEntryList{} },
		newObject: func() subject {
			e := &v1alpha1.BackupEntry{}
			return extensionSubject(e, &e.Status.DefaultStatus)
		},
	},
	{
		finalizer: "extensions.gardener.cloud/backupbucket",
		newList:   func() client.ObjectList { return &v1alpha1.BackupBucketList{} },
		newObject: func() subject {
			b := &v1alpha1.BackupBucket{}
			return extensionSubject(b, &b.Status.DefaultStatus)
		},
	},
}

func extensionSubject(obj client.Object, status *v1alpha1.DefaultStatus) subject {
	return subject{obj, &status.LastOperation, &status.LastError, &status.ObservedGeneration, false}
}

// last returns the last operation, or its zero value.
func (s subject) last() v1beta1.LastOperation {
	if *s.lastOperation == nil {
		return v1beta1.LastOperation{}
	}
	return **s.lastOperation
}
