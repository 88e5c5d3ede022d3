package backupentry

import "github.com/gardener/gardener/pkg/apis/core/v1beta1"

// CoreEntry is Gardener's type, for code that implements [CoreDeployer] without importing Gardener.
type CoreEntry = v1beta1.BackupEntry
