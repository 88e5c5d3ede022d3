// Package kubeconfig turns a tenant's kubeconfig into a client's configuration. It opens nothing that it has not allowed.
package kubeconfig

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// keys are those of Gardener, Cluster API and Flux. The first that a Secret has counts.
var keys = []string{"kubeconfig", "value", "value.yaml"}

// Policy says what a kubeconfig may have. Package kube describes the fields.
type Policy struct {
	AllowExec, AllowFiles, AllowImpersonation, AllowProxy, AllowInsecure bool
	CheckServer                                                          func(*url.URL) error
}

// Load returns the configuration of the current context in a Secret's data. No error quotes the data.
func (p Policy) Load(data map[string][]byte) (*rest.Config, error) {
	for _, key := range keys {
		if len(data[key]) > 0 {
			config, err := p.parse(data[key])
			if err != nil {
				return nil, fmt.Errorf("key %s: %w", key, err)
			}
			return config, nil
		}
	}
	return nil, fmt.Errorf("none of the keys %s has a kubeconfig", strings.Join(keys, ", "))
}

func (p Policy) parse(text []byte) (*rest.Config, error) {
	file, err := clientcmd.Load(text)
	if err != nil {
		return nil, errors.New("the value is not a kubeconfig: want valid YAML or JSON with apiVersion v1 and kind Config")
	}
	current := file.Contexts[file.CurrentContext]
	if current == nil {
		return nil, errors.New("current-context does not name one of the kubeconfig's contexts")
	}
	cluster, user := file.Clusters[current.Cluster], file.AuthInfos[current.AuthInfo]
	if current.AuthInfo == "" {
		user = api.NewAuthInfo()
	}
	if cluster == nil || user == nil {
		return nil, errors.New("the current context names a cluster or a user that the kubeconfig lacks")
	}
	if err := p.check(cluster, user); err != nil {
		return nil, err
	}
	// Converting opens files, so it gets only what has been checked, and under names that its errors may quote.
	const name = "current"
	config, err := clientcmd.NewNonInteractiveClientConfig(api.Config{
		Clusters: map[string]*api.Cluster{name: cluster}, AuthInfos: map[string]*api.AuthInfo{name: user},
		Contexts: map[string]*api.Context{name: {Cluster: name, AuthInfo: name}},
	}, name, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	// A token file or a program often writes a newline after the token, which no header may have.
	config.BearerToken = strings.TrimSpace(config.BearerToken)
	return config, nil
}

func (p Policy) check(cluster *api.Cluster, user *api.AuthInfo) error {
	for _, field := range []struct {
		name, option     string
		isSet, isAllowed bool
	}{
		{"exec", "AllowExec", user.Exec != nil, p.AllowExec},
		{"auth-provider", "AllowExec", user.AuthProvider != nil, p.AllowExec},
		{"tokenFile", "AllowFiles", user.TokenFile != "", p.AllowFiles},
		{"client-certificate", "AllowFiles", user.ClientCertificate != "", p.AllowFiles},
		{"client-key", "AllowFiles", user.ClientKey != "", p.AllowFiles},
		{"certificate-authority", "AllowFiles", cluster.CertificateAuthority != "", p.AllowFiles},
		{"as", "AllowImpersonation", user.Impersonate != "", p.AllowImpersonation},
		{"as-uid", "AllowImpersonation", user.ImpersonateUID != "", p.AllowImpersonation},
		{"as-groups", "AllowImpersonation", len(user.ImpersonateGroups) > 0, p.AllowImpersonation},
		{"as-user-extra", "AllowImpersonation", len(user.ImpersonateUserExtra) > 0, p.AllowImpersonation},
		{"proxy-url", "AllowProxy", cluster.ProxyURL != "", p.AllowProxy},
		{"insecure-skip-tls-verify", "AllowInsecure", cluster.InsecureSkipTLSVerify, p.AllowInsecure},
	} {
		if field.isSet && !field.isAllowed {
			return fmt.Errorf("the field %s is refused, since the operator does not set kube.TargetOptions.%s: remove the field", field.name, field.option)
		}
	}
	if _, err := url.Parse(cluster.ProxyURL); err != nil {
		return errors.New("the field proxy-url is no URL")
	}
	return p.checkServer(cluster)
}

func (p Policy) checkServer(cluster *api.Cluster) error {
	// The same call gives the client its address.
	server, _, err := rest.DefaultServerUrlFor(&rest.Config{Host: cluster.Server, TLSClientConfig: rest.TLSClientConfig{
		CAData: cluster.CertificateAuthorityData, CAFile: cluster.CertificateAuthority, Insecure: cluster.InsecureSkipTLSVerify,
	}})
	if err != nil || cluster.Server == "" || server.User != nil || server.Scheme != "https" && server.Scheme != "http" {
		return errors.New("the field server must be an http or https URL without a user")
	}
	cluster.Server = server.String()
	if p.CheckServer == nil {
		return nil
	}
	if err := p.CheckServer(server); err != nil {
		return fmt.Errorf("the operator refuses the server: %w", err)
	}
	return nil
}
