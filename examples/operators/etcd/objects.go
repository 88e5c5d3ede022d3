package main

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/deploykit/deploykit/examples/operators/etcd/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
)

const (
	// maxMembers is the limit of spec.replicas.
	maxMembers = 7
	user       = 65532

	clientPort  = 2379
	peerPort    = 2380
	metricsPort = 2381
)

// objects defines what one cluster consists of.
type objects struct {
	scope *kube.Scope
	etcd  *v1alpha1.Etcd
}

func (o objects) name() string { return o.scope.Name("") }

func (o objects) labels() map[string]string {
	return map[string]string{"app.kubernetes.io/name": "etcd", "app.kubernetes.io/instance": o.name()}
}

func (o objects) metadata(suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: o.scope.Name(suffix), Labels: o.labels()}
}

func (o objects) host(service string) string {
	return o.scope.Name(service) + "." + o.etcd.Namespace + ".svc"
}

func (o objects) podName(ordinal int) string { return fmt.Sprintf("%s-%d", o.name(), ordinal) }

func (o objects) peerURL(pod string) string {
	return fmt.Sprintf("https://%s.%s:%d", pod, o.host("peers"), peerPort)
}

// dnsNames names each possible member, since etcd checks a peer by resolving the names in its certificate.
func (o objects) dnsNames() []string {
	names := []string{o.host("")}
	for i := range maxMembers {
		names = append(names, o.podName(i)+"."+o.host("peers"))
	}
	return names
}

func (o objects) config() *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: o.metadata("config"), Data: o.etcd.Spec.Config}
}

// bootstrap tells a member without data about the others. No other member looks at it, so a change restarts none.
func (o objects) bootstrap(size int, hasBeenReady bool) *corev1.ConfigMap {
	var cluster []string
	for i := range size {
		cluster = append(cluster, o.podName(i)+"="+o.peerURL(o.podName(i)))
	}
	c := &corev1.ConfigMap{ObjectMeta: o.metadata("bootstrap"), Data: map[string]string{"ETCD_INITIAL_CLUSTER": strings.Join(cluster, ",")}}
	if c.Annotations = map[string]string{kube.NoRestartAnnotation: "true"}; hasBeenReady {
		c.Data["ETCD_INITIAL_CLUSTER_STATE"] = "existing"
	}
	return c
}

func (o objects) variablesFrom(configMap string) corev1.EnvFromSource {
	return corev1.EnvFromSource{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: o.scope.Name(configMap)}}}
}

// peers names the members before they are ready, since none is ready without the others.
func (o objects) peers() *corev1.Service {
	return &corev1.Service{ObjectMeta: o.metadata("peers"), Spec: corev1.ServiceSpec{
		ClusterIP: corev1.ClusterIPNone, PublishNotReadyAddresses: true, Selector: o.labels(),
		Ports: []corev1.ServicePort{{Name: "peer", Port: peerPort}, {Name: "metrics", Port: metricsPort}},
	}}
}

func (o objects) clients() *corev1.Service {
	return &corev1.Service{ObjectMeta: o.metadata(""), Spec: corev1.ServiceSpec{Selector: o.labels(), Ports: []corev1.ServicePort{{Name: "client", Port: clientPort}}}}
}

func (o objects) budget() *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{ObjectMeta: o.metadata(""), Spec: policyv1.PodDisruptionBudgetSpec{
		MaxUnavailable: new(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: o.labels()},
	}}
}

func (o objects) monitor() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "monitoring.coreos.com/v1", "kind": "ServiceMonitor", "metadata": map[string]any{"name": o.name()},
		"spec": map[string]any{"selector": map[string]any{"matchLabels": o.labels()}, "endpoints": []any{map[string]any{"port": "metrics"}}},
	}}
}

func (o objects) members(image string) *appsv1.StatefulSet {
	self := "https://$(POD_NAME)." + o.host("peers")
	pod := o.pod("tls", corev1.Container{
		Name: "etcd", Image: image,
		Command: []string{
			"etcd", "--name=$(POD_NAME)", "--data-dir=/data/etcd",
			fmt.Sprintf("--listen-client-urls=https://0.0.0.0:%d", clientPort), fmt.Sprintf("--advertise-client-urls=%s:%d", self, clientPort),
			fmt.Sprintf("--listen-peer-urls=https://0.0.0.0:%d", peerPort), fmt.Sprintf("--initial-advertise-peer-urls=%s:%d", self, peerPort),
			fmt.Sprintf("--listen-metrics-urls=http://0.0.0.0:%d", metricsPort),
			"--client-cert-auth", "--cert-file=/tls/tls.crt", "--key-file=/tls/tls.key", "--trusted-ca-file=/tls/ca.crt",
			"--peer-client-cert-auth", "--peer-cert-file=/tls/tls.crt", "--peer-key-file=/tls/tls.key", "--peer-trusted-ca-file=/tls/ca.crt",
		},
		Env: []corev1.EnvVar{
			{Name: "POD_NAME", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}},
			{Name: "ETCD_PRE_VOTE", Value: "true"}, // Without it, a member that comes back can force an election.
		},
		EnvFrom: []corev1.EnvFromSource{o.variablesFrom("config"), o.variablesFrom("bootstrap")},
		ReadinessProbe: &corev1.Probe{PeriodSeconds: 2, TimeoutSeconds: 5, ProbeHandler: corev1.ProbeHandler{
			HTTPGet: &corev1.HTTPGetAction{Path: "/health", Port: intstr.FromInt32(metricsPort)},
		}},
	})
	pod.Labels = o.labels()
	return &appsv1.StatefulSet{ObjectMeta: o.metadata(""), Spec: appsv1.StatefulSetSpec{
		Replicas: new(o.etcd.Spec.Replicas), ServiceName: o.scope.Name("peers"), Selector: &metav1.LabelSelector{MatchLabels: o.labels()},
		PodManagementPolicy: appsv1.ParallelPodManagement, Template: pod,
		// A member that has left can never start from its data again.
		PersistentVolumeClaimRetentionPolicy: &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: appsv1.DeletePersistentVolumeClaimRetentionPolicyType},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: o.etcd.Spec.Storage}},
		}}},
	}}
}

func (o objects) backup(image, version string) corev1.PodTemplateSpec {
	pod := o.pod("client", corev1.Container{
		Name: "backup", Image: image, Env: []corev1.EnvVar{{Name: "ETCDCTL_API", Value: "3"}},
		Command: []string{
			"etcdctl", fmt.Sprintf("--endpoints=https://%s:%d", o.host(""), clientPort), "--cert=/tls/tls.crt", "--key=/tls/tls.key", "--cacert=/tls/ca.crt",
			"snapshot", "save", "/data/" + version + ".db",
		},
	})
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "data", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: o.scope.Name("backups")},
	}})
	return pod
}

// pod runs the container with a certificate at /tls, and the volume "data" at /data.
func (o objects) pod(certificate string, container corev1.Container) corev1.PodTemplateSpec {
	container.VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data"}, {Name: "tls", MountPath: "/tls", ReadOnly: true}}
	container.SecurityContext = &corev1.SecurityContext{AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}}
	return corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		Containers: []corev1.Container{container},
		Volumes:    []corev1.Volume{{Name: "tls", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: o.scope.Name(certificate)}}}},
		// A Service called etcd would give variables that etcd takes for its own.
		EnableServiceLinks: new(false), AutomountServiceAccountToken: new(false),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), RunAsUser: new(int64(user)), FSGroup: new(int64(user)), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}}
}
