package stored

// The annotations on an application's Deployment. They are there because a tenant can edit every ConfigMap and
// Secret of the application, but not the Deployment.
const (
	// AppEvidenceAnnotation has, as JSON, what the operator has read from the registries.
	AppEvidenceAnnotation = "deploykit.io/app-evidence"
	// AppUpgradeAnnotation has the old version, until the hooks of an upgrade have run.
	AppUpgradeAnnotation = "deploykit.io/upgrading-from"
)
