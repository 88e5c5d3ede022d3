package deploytest_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/deploykit/deploykit/deploytest"
)

func TestATapWrapsAClientFromAKubeconfig(t *testing.T) {
	ns := cp.Namespace(t)
	secret := create(t, deploytest.KubeconfigSecret(t, cp.Config(), ns, "shoot"))
	cfg, err := clientcmd.RESTConfigFromKubeConfig(secret.Data["kubeconfig"])
	require.NoError(t, err)
	tap := deploytest.NewTap(cp.Config())
	cfg.WrapTransport = tap.Wrap
	c := newClient(t, cfg)

	review := &authenticationv1.SelfSubjectReview{}
	require.NoError(t, c.Create(t.Context(), review))
	assert.Equal(t, "admin", review.Status.UserInfo.Username)
	require.NoError(t, c.Create(t.Context(), configMap(ns, "a")))
	assert.Equal(t, []deploytest.Request{{Method: http.MethodPost, Path: "/api/v1/namespaces/" + ns + "/configmaps"}}, tap.Writes())
}
