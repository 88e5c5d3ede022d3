package stored

// The annotations on an application's Deployment. They are there because a tenant can edit every ConfigMap and
// Secret of the application, but not the Deployment.
const (
	// AppEvidenceAnnotation has, as JSON, what the operator has read from the registries.
	AppEvidenceAnnotation = "deploykit.io/app-evidence"
	// AppUpgradeAnnotation has the old version, until the hooks of an upgrade have run. The claim has it too.
	AppUpgradeAnnotation = "deploykit.io/upgrading-from"
	// AppSettingsAnnotation has the digest of the settings that the pod has started with. It is on the pod template,
	// or on the Deployment while the template has none.
	AppSettingsAnnotation = "deploykit.io/app-settings"
)
