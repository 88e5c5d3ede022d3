package kube

import "github.com/deploykit/deploykit/internal/stored"

// NoRestartAnnotation, if "true" on a ConfigMap, exempts that from [Policy.RestartOnConfigChange]. It is for data that
// pods read anew each time, or only when they first start.
const NoRestartAnnotation = stored.NoRestartAnnotation
