package kube

import "github.com/deploykit/deploykit/internal/stored"

// NoRestartAnnotation with the value "true" exempts a ConfigMap from [Policy.RestartOnConfigChange]. It is for data that
// pods read anew each time, or only when they first start.
const NoRestartAnnotation = stored.NoRestartAnnotation
