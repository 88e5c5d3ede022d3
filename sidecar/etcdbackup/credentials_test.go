package etcdbackup_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/sidecar/etcdbackup"
)

const serviceAccount = `serviceaccount.json={"type":"service_account","project_id":"project-1"}`

func workloadIdentity(tokenFile string) string {
	return `serviceaccount.json={"type":"external_account","audience":"a","subject_token_type":"urn:ietf:params:oauth:token-type:jwt",` +
		`"token_url":"https://sts.googleapis.com/v1/token","universe_domain":"googleapis.com",` +
		`"credential_source":{"file":"` + tokenFile + `","format":{"type":"text"}}}`
}

func TestCredentialsAreCheckedForEachProvider(t *testing.T) {
	const (
		aws         = "region accessKeyID secretAccessKey"
		swift       = "authURL tenantName domainName "
		application = "applicationCredentialID applicationCredentialName applicationCredentialSecret"
	)
	for _, c := range []struct {
		provider    etcdbackup.Provider
		keys, cause string
	}{
		{etcdbackup.AWS, aws + " s3ForcePathStyle=true", ""},
		{etcdbackup.AWS, "region roleARN token", ""},
		{etcdbackup.AWS, `a.json={"region":"r","roleARN":"a","tokenPath":"/t","s3ForcePathStyle":true} b.json`, ""},
		{etcdbackup.AWS, "accessKeyID secretAccessKey", "key region is missing"},
		{etcdbackup.AWS, "region accessKeyID token", "either accessKeyID + secretAccessKey or roleARN + token"},
		{etcdbackup.AWS, "region accessKeyID roleARN token", "accessKeyID is used in place of roleARN"},
		{etcdbackup.AWS, aws + "=c2VjcmV0\n", "secretAccessKey ends in a newline"},
		{etcdbackup.AWS, aws + " bucketName=b\n", "bucketName ends in a newline"},
		{etcdbackup.AWS, aws + " s3ForcePathStyle=yes", "true or false"},
		{etcdbackup.AWS, aws + " requestChecksumCalculation", "when_required"},
		{etcdbackup.AWS, aws + " sseCustomerKey", "sseCustomerAlgorithm"},
		{etcdbackup.AWS, aws + " other.json={}", "other.json is read in place of all other keys"},
		{etcdbackup.AWS, aws + " other.json=", "no JSON object"},
		{etcdbackup.Azure, "storageAccount storageKey=c2VjcmV0\n", ""},
		{etcdbackup.Azure, "storageAccount storageKey=c2VjcmV0!", "base64"},
		{etcdbackup.Azure, "storage-account storage-key", "key storageAccount is missing"},
		{etcdbackup.GCP, serviceAccount, ""},
		{etcdbackup.GCP, "other.json", "key serviceaccount.json is missing"},
		{etcdbackup.GCP, "serviceaccount.json={}", "the type must be"},
		{etcdbackup.GCP, "token " + workloadIdentity("/var/.gcp/token"), "key projectID is missing"},
		{etcdbackup.GCP, "projectID " + workloadIdentity("/var/.gcp/token"), "key token is missing"},
		{etcdbackup.GCP, "projectID token " + workloadIdentity("/var/etcd/data/token"), "credential_source must have"},
		{etcdbackup.Alicloud, "accessKeyID accessKeySecret storageEndpoint", ""},
		{etcdbackup.Alicloud, "accessKeyID accessKeySecret", "key storageEndpoint is missing"},
		{etcdbackup.OpenStack, swift + "username password", ""},
		{etcdbackup.OpenStack, swift + "username= " + application, ""},
		{etcdbackup.OpenStack, `c.json={"authURL":"u","applicationCredentialID":"i","applicationCredentialSecret":"s"}`, ""},
		{etcdbackup.OpenStack, swift + "username applicationCredentialID", "either username + password or"},
		{etcdbackup.OpenStack, swift + "username " + application, "not have both"},
		{etcdbackup.OpenStack, swift + "username password applicationCredentialID=", "not have both"},
	} {
		e := newEnsurer(t)
		e.Provider, e.Get = c.provider, secretWith(strings.Split("bucketName "+c.keys, " ")...)
		if err := e.Ensure(t.Context(), mainEtcd, etcdPod()); c.cause == "" {
			assert.NoError(t, err, "%+v", c)
		} else if assert.ErrorContains(t, err, c.cause) {
			assert.NotContains(t, err.Error(), "c2VjcmV0")
		}
	}
}

func TestWorkloadIdentityIsMountedWhereItsTokenIsExpected(t *testing.T) {
	for _, directory := range []string{"/var/.gcp", "/var/etcd-backup"} {
		e := newEnsurer(t)
		e.Provider, e.Get = etcdbackup.GCP, secretWith("bucketName", "projectID", "token", workloadIdentity(directory+"/token"))
		_, container := ensure(t, e, mainEtcd)
		assert.Contains(t, variables(container), "GOOGLE_APPLICATION_CREDENTIALS="+directory+"/serviceaccount.json")
		assert.Contains(t, container.VolumeMounts, corev1.VolumeMount{Name: "etcd-backup", MountPath: directory, ReadOnly: true})
	}
}
