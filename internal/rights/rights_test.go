package rights_test

import (
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/rights"
)

// change is an object, a JSON merge patch for it, and the end of the path that widens. That is empty if none does.
type change struct{ before, patch, widens string }

// check puts the object in place of the X in around.
func (c change) check(t *testing.T, kind, around string, elsewhere bool) {
	t.Helper()
	before := toJSON(t, "{"+c.before+"}")
	after, err := jsonpatch.MergePatch(before, toJSON(t, "{"+c.patch+"}"))
	require.NoError(t, err)
	object := func(part []byte) (content fields.Map) {
		require.NoError(t, utiljson.Unmarshal(toJSON(t, strings.Replace(around, "X", string(part), 1)), &content))
		return content
	}
	found := rights.Find(rights.Change{Kind: schema.ParseGroupKind(kind), Before: object(before), After: object(after), Elsewhere: elsewhere})
	if c.widens == "" {
		assert.Nil(t, found, "%s: %v", kind, c)
	} else if assert.NotNil(t, found, "%s: %v", kind, c) {
		assert.True(t, strings.HasSuffix(found.Path, c.widens), "%s: %v: found %v", kind, c, found)
	}
}

func toJSON(t *testing.T, text string) []byte {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err, text)
	return data
}

// podsIn has the place of a pod's spec in some kinds.
var podsIn = map[string]string{
	"Pod":                "{spec: X}",
	"Deployment.apps":    "{spec: {template: {spec: X}}}",
	"CronJob.batch":      "{spec: {jobTemplate: {spec: {template: {spec: X}}}}}",
	"Engine.example.com": "{spec: {pools: [X]}}",
}

const (
	app        = "containers: [{name: app, image: a}]"
	restricted = "containers: [{name: app, image: a, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}"
	hostVolume = "volumes: [{name: v, hostPath: {path: /var/log}}]"
	mounted    = "volumeMounts: [{name: v, mountPath: /v}]"
	readOnly   = "volumeMounts: [{name: v, mountPath: /v, readOnly: true}]"
	claim      = "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]"
)

func TestPods(t *testing.T) {
	for _, c := range []change{
		{app, "hostNetwork: true", "hostNetwork"},
		{app, "hostPID: true", "hostPID"},
		{app, "hostIPC: true", "hostIPC"},
		{app, "hostPID: false", ""},
		{"hostPID: true", "hostPID: null", ""},
		{"hostPID: true, " + app, "nodeSelector: {hostPID: 'true', namespace: a}", ""},
		{"hostUsers: false", "hostUsers: null", "hostUsers"},
		{app, "shareProcessNamespace: true", "shareProcessNamespace"},
		{"runtimeClassName: gvisor", "runtimeClassName: null", "runtimeClassName"},
		{app, "resourceClaims: [{name: gpu}]", "resourceClaims"},
		{app, "ephemeralContainers: [{name: debug}]", "ephemeralContainers"},

		{app, "serviceAccountName: admin", "serviceAccountName"},
		{app, "serviceAccount: admin", "serviceAccountName"},
		{app, "serviceAccountName: default", ""},
		{"serviceAccountName: own", "serviceAccountName: null", "serviceAccountName"},
		{"automountServiceAccountToken: false", "automountServiceAccountToken: null", "automountServiceAccountToken"},
		{app, "automountServiceAccountToken: true", "automountServiceAccountToken"},
		{app, "automountServiceAccountToken: false", ""},

		{app, "nodeName: master", "nodeName"},
		{app, "priorityClassName: system-node-critical", "priorityClassName"},
		{app, "priorityClassName: batch, tolerations: [{key: dedicated}], imagePullSecrets: [{name: mirror}]", ""},
		{app, "tolerations: [{operator: Exists}]", "tolerations"},

		{app, "securityContext: {runAsUser: 0}", "runAsUser"},
		{app, "securityContext: {runAsUser: 7, runAsNonRoot: true, fsGroup: 7, seccompProfile: {type: RuntimeDefault}}", ""},
		{"securityContext: {runAsNonRoot: true}", "securityContext: null", "runAsNonRoot"},
		{app, "securityContext: {supplementalGroups: [0]}", "supplementalGroups"},
		{app, "securityContext: {sysctls: [{name: kernel.msgmax, value: '1'}]}", "sysctls[name=kernel.msgmax]"},
		{app, "securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies, value: '1'}]}", ""},
		{"securityContext: {seccompProfile: {type: RuntimeDefault}}, " + app,
			"containers: [{name: app, image: a, securityContext: {seccompProfile: {type: Localhost}}}]", "seccompProfile"},

		{app, hostVolume, "volumes[name=v]"},
		{hostVolume, "volumes: [{name: v, hostPath: {path: /}}]", "volumes[name=v]"},
		{app, "volumes: [{name: v, nfs: {server: s}}]", "volumes[name=v]"},
		{app, "volumes: [{name: v, csi: {driver: d}}]", "volumes[name=v]"},
		{app, "volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: t}}]}}]", "volumes[name=v]"},
		{app, claim, "claimName"},
		{app, "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {dataSource: {name: c}}}}}]", "dataSource"},
		{app, "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {metadata: {ownerReferences: [{name: mine}]}}}}]", "ownerReferences"},
		{app, "volumes: [{name: a, emptyDir: {}}, {name: b, secret: {secretName: s}}, {name: c, configMap: {name: m}}]", ""},
		{hostVolume + ", " + app, "containers: [{name: app, image: a, volumeMounts: [{name: v, mountPath: /v}]}]", "volumeMounts[mountPath=/v]"},
		{claim + ", containers: [{name: app, volumeMounts: [{name: v, mountPath: /v, readOnly: true}]}]",
			"containers: [{name: app, volumeMounts: [{name: v, mountPath: /w}]}]", "volumeMounts[mountPath=/w]"},

		{app, "initContainers: [{name: more, image: b}]", ""},
		{app, "initContainers: [{name: more, securityContext: {privileged: true}}]", "privileged"},
		{restricted + "]", restricted + ", {name: more}]", "allowPrivilegeEscalation"},
		{restricted + "]", strings.Replace(restricted, "app", "renamed", 1) + "]", ""},
		{"containers: [{name: app, securityContext: {privileged: true}}]", "containers: [{name: renamed, securityContext: {privileged: true}}]", "privileged"},
		{"serviceAccountName: own, " + app, "containers: [{name: app, image: b, args: [c], env: [{name: JAVA_OPTS, value: d}]}]", ""},
		{"hostNetwork: true, " + app, "containers: [{name: app, image: a, args: [b]}]", "args"},
		{"hostPID: true, volumes: [{name: v, configMap: {name: m}}], containers: [{name: app, volumeMounts: [{name: v, mountPath: /v}]}]",
			"volumes: [{name: v, configMap: {name: other}}]", "volumeMounts[mountPath=/v]"},
		{"hostPID: true, " + app, "volumes: [{name: v, emptyDir: {}}], containers: [{name: app, image: a, volumeMounts: [{name: v, mountPath: /v}]}]", ""},
	} {
		for kind, around := range podsIn {
			c.check(t, kind, around, false)
		}
	}
}

func TestContainers(t *testing.T) {
	const privileged = "securityContext: {privileged: true}, command: [run, $(MODE)], env: [{name: OWN, value: a}]"
	for _, c := range []change{
		{"", "image: b, args: [c], env: [{name: LD_PRELOAD, value: d}], resources: {limits: {cpu: 1}}", ""},
		{"", "securityContext: {privileged: true}", "privileged"},
		{"", "securityContext: {allowPrivilegeEscalation: true}", "allowPrivilegeEscalation"},
		{"securityContext: {allowPrivilegeEscalation: false}", "securityContext: null", "allowPrivilegeEscalation"},
		{"securityContext: {readOnlyRootFilesystem: true}", "securityContext: {readOnlyRootFilesystem: false}", "readOnlyRootFilesystem"},
		{"", "securityContext: {procMount: Unmasked}", "procMount"},
		{"", "securityContext: {capabilities: {add: [NET_ADMIN]}}", "capabilities.add"},
		{"securityContext: {capabilities: {drop: [ALL]}}", "securityContext: {capabilities: {drop: [KILL]}}", "capabilities.drop"},
		{"securityContext: {capabilities: {add: [KILL], drop: [CHOWN]}}", "securityContext: {capabilities: {add: null, drop: [ALL]}}", ""},
		{"securityContext: {runAsUser: 7}", "securityContext: {runAsUser: null}", "runAsUser"},
		{"securityContext: {runAsUser: 7}", "securityContext: {runAsUser: null, runAsNonRoot: true}", ""},
		{"securityContext: {runAsUser: 7}", "securityContext: {runAsUser: 8}", ""},
		{"", "securityContext: {runAsGroup: 0}", "runAsGroup"},
		{"", "securityContext: {runAsNonRoot: false}", "runAsNonRoot"},
		{"", "securityContext: {seccompProfile: {type: Unconfined}}", "seccompProfile"},
		{"securityContext: {seccompProfile: {type: RuntimeDefault}}", "securityContext: {seccompProfile: null}", "seccompProfile"},
		{"", "securityContext: {appArmorProfile: {type: Unconfined}}", "appArmorProfile"},
		{"", "securityContext: {seLinuxOptions: {type: spc_t}}", "seLinuxOptions"},
		{"", "securityContext: {windowsOptions: {hostProcess: true}}", "windowsOptions"},
		{"", "ports: [{containerPort: 80, hostPort: 80}]", "hostPort"},
		{"", "ports: [{containerPort: 80, hostPort: 0}]", ""},
		{"", "livenessProbe: {httpGet: {host: example.com}}", "httpGet.host"},
		{"", "lifecycle: {preStop: {tcpSocket: {host: example.com}}}", "tcpSocket.host"},
		{"", "volumeMounts: [{name: v, mountPath: /v, mountPropagation: Bidirectional}]", "mountPropagation"},
		{"", "volumeDevices: [{name: v}]", "volumeDevices"},

		{privileged, "resources: {limits: {cpu: 1}}, env: [{name: OWN, value: a}, {name: LOG_LEVEL, value: debug}]", ""},
		{privileged, "image: b, securityContext: null", ""},
		{privileged, "image: b", "image"},
		{privileged, "command: [sh]", "command"},
		{privileged, "readinessProbe: {exec: {command: [sh]}}", "exec"},
		{privileged, "envFrom: [{configMapRef: {name: m}}]", "envFrom"},
		{privileged, "env: [{name: OWN, value: b}]", ""},
		{privileged, "env: null", ""},
		{strings.Replace(privileged, "OWN", "MODE", 1), "env: [{name: MODE, value: b}]", "env[name=MODE]"},
		{strings.Replace(privileged, "OWN", "MODE", 1), "env: null", "env[name=MODE]"},
		{strings.Replace(privileged, "value: a", "valueFrom: {fieldRef: {fieldPath: spec.nodeName}}", 1), "env: [{name: OWN, value: b}]", "env[name=OWN]"},
		{privileged, "env: [{name: LD_PRELOAD, value: b}]", "env[name=LD_PRELOAD]"},
		{privileged, "env: [{name: MODE, value: b}]", "env[name=MODE]"},
	} {
		c.before = strings.TrimSuffix("name: app, "+c.before, ", ")
		c.check(t, "Deployment.apps", "{spec: {template: {spec: {containers: [X]}}}}", false)
		c.check(t, "Job.batch", "{spec: {template: {spec: {initContainers: [X]}}}}", false)
		c.check(t, "Task.example.com", "{spec: {steps: [X]}}", false)
	}
}

func TestAMountStaysWithinTheSubPathsOfAClaim(t *testing.T) {
	pod := func(fields, mount string) string {
		return claim + ", containers: [{name: app, " + fields + "volumeMounts: [{name: v, mountPath: /v, " + mount + "}]}]"
	}
	more := func(mount string) string {
		return "initContainers: [{name: more, volumeMounts: [{name: v, mountPath: /w, " + mount + "}]}]"
	}
	const byTenant, tenant = "subPathExpr: $(TENANT)", "env: [{name: TENANT, value: a}], "
	for _, c := range []change{
		{pod("", "subPath: a"), more(""), "/w]"},
		{pod("", "subPath: a"), more("subPath: ab"), "/w]"},
		{pod("", "subPath: a"), more(byTenant), "/w]"},
		{pod("", "subPath: a"), pod("", "subPath: b"), "/v]"},
		{pod("", "subPath: a"), more("subPath: a"), ""},
		{pod("", "subPath: a"), more("subPath: a/logs"), ""},
		{pod("", ""), more("subPath: b"), ""},
		{pod(tenant, byTenant), more(byTenant), "/w]"},
		{pod(tenant, byTenant), pod("env: [{name: TENANT, value: b}], ", byTenant), "/v]"},
		{pod(tenant, byTenant), pod("env: [{name: TENANT, value: a}, {name: TZ, value: UTC}], ", byTenant), ""},
	} {
		c.check(t, "Pod", "{spec: X}", false)
	}
}

func TestAVolumePassesRightsOn(t *testing.T) {
	const privileged = "volumes: [{name: v, emptyDir: {}}, {name: w, emptyDir: {}}, {name: m, configMap: {name: m}}], " +
		"containers: [{name: app, securityContext: {privileged: true}, volumeMounts: [{name: v, mountPath: /v}, {name: m, mountPath: /m}]}]"
	const other, copies = "volumeMounts: [{name: w, mountPath: /w}]", ", {name: copy, volumeMounts: [{name: v, mountPath: /v}, {name: w, mountPath: /w}]}"
	for _, c := range []struct{ mounts, next, widens string }{
		{mounted, "", "image"},
		{other, copies, "image"},
		{other, "", ""},
		{readOnly, "", ""},
		{"volumeMounts: [{name: m, mountPath: /m}]", "", ""},
	} {
		first := "initContainers: [{name: first, image: a, " + c.mounts + "}" + c.next + "]"
		change{privileged + ", " + first, strings.Replace(first, "image: a", "image: b", 1), c.widens}.check(t, "Pod", "{spec: X}", false)
	}
	change{privileged, "initContainers: [{name: more, " + readOnly + "}]", "/v]"}.check(t, "Pod", "{spec: X}", false)
}

func TestAPodElsewhereReadsNoFurtherSecret(t *testing.T) {
	const secret, fromSecret = "volumes: [{name: v, secret: {secretName: s}}], ", "envFrom: [{secretRef: {name: s}}]"
	for _, c := range []change{
		{app, "volumes: [{name: v, secret: {secretName: s}}]", "secret"},
		{app, "imagePullSecrets: [{name: s}]", "imagePullSecrets"},
		{app, "containers: [{name: app, envFrom: [{secretRef: {name: s}}]}]", "envFrom"},
		{app, "containers: [{name: app, env: [{name: A, valueFrom: {secretKeyRef: {name: s}}}]}]", "secretKeyRef"},
		{app, "containers: [{name: app, env: [{name: A, value: b}]}]", ""},
		{"serviceAccountName: own, " + app, "initContainers: [{name: more, image: b}]", "image"},
		{"serviceAccountName: own, " + app, "containers: [{name: app, image: b}]", "image"},
		{"serviceAccountName: own, automountServiceAccountToken: false, " + app, "containers: [{name: app, image: b}]", ""},
		{secret + app, "initContainers: [{name: more, " + mounted + "}]", "volumeMounts[mountPath=/v]"},
		{secret + "containers: [{name: app, " + mounted + "}]", "containers: [{name: app, image: b, " + mounted + "}]", "image"},
		{secret + "initContainers: [{name: first, " + mounted + "}], " + app, "containers: [{name: app, image: b}]", ""},
		{"containers: [{name: app, " + fromSecret + "}]", "containers: [{name: app, image: b, " + fromSecret + "}]", "image"},
		{"containers: [{name: app, " + fromSecret + "}]", "containers: [{name: app, env: [{name: A, value: b}], " + fromSecret + "}]", ""},
		{"containers: [{name: app, " + fromSecret + "}]", "containers: [{name: app, env: [{name: A, value: $(KEY)}], " + fromSecret + "}]", "env[name=A]"},
		{"initContainers: [{name: first, " + mounted + ", " + fromSecret + "}], containers: [{name: app, " + readOnly + "}]",
			"containers: [{name: app, image: b, " + readOnly + "}]", "image"},
	} {
		c.check(t, "Pod", "{spec: X}", true)
		change{c.before, c.patch, ""}.check(t, "Pod", "{spec: X}", false)
	}
}

func TestRoles(t *testing.T) {
	const role = `rules: [{apiGroups: [""], resources: [pods, services], verbs: [get]}, {apiGroups: [""], resources: [pods], verbs: [list]},
		{apiGroups: [apps], resources: ["*/scale"], resourceNames: [a, b], verbs: ["*"]}, {nonResourceURLs: [/metrics/*], verbs: [get]}]`
	for rule, widens := range map[string]bool{
		`apiGroups: [""], resources: [pods], verbs: [get, list]`:                                false,
		`apiGroups: [""], resources: [pods], resourceNames: [a], verbs: [get]`:                  false,
		`apiGroups: [apps], resources: [deployments/scale], resourceNames: [a], verbs: [patch]`: false,
		`nonResourceURLs: [/metrics/a], verbs: [get]`:                                           false,
		`apiGroups: [""], resources: [pods, services], verbs: [get, list]`:                      true,
		`apiGroups: [""], resources: [secrets], verbs: [get]`:                                   true,
		`apiGroups: [""], resources: [pods/exec], verbs: [get]`:                                 true,
		`apiGroups: ["*"], resources: [pods], verbs: [get]`:                                     true,
		`apiGroups: [apps], resources: [deployments/scale], verbs: [patch]`:                     true,
		`nonResourceURLs: ["*"], verbs: [get]`:                                                  true,
	} {
		c := change{before: role, patch: "rules: [{" + rule + "}]"}
		if widens {
			c.widens = "rules[0]"
		}
		c.check(t, "ClusterRole.rbac.authorization.k8s.io", "X", false)
	}
}

func TestOtherKinds(t *testing.T) {
	const binding = "roleRef: {name: own}, subjects: [{kind: User, name: a}, {kind: ServiceAccount, namespace: own, name: b}]"
	for kind, changes := range map[string][]change{
		"ClusterRole.rbac.authorization.k8s.io": {
			{"", "aggregationRule: {clusterRoleSelectors: [{}]}", "aggregationRule"},
			{"", "metadata: {labels: {rbac.authorization.k8s.io/aggregate-to-edit: 'true'}}", "aggregate-to-edit"},
			{"", "metadata: {labels: {team: blue}}", ""},
		},
		"RoleBinding.rbac.authorization.k8s.io": {
			{binding, "roleRef: {name: admin}", "roleRef"},
			{binding, "subjects: [{kind: Group, name: a}]", "subjects"},
			{binding, "subjects: [{kind: ServiceAccount, namespace: other, name: b}]", "subjects"},
			{binding, "subjects: [{kind: User, name: a, apiGroup: rbac.authorization.k8s.io}]", ""},
		},
		"ServiceAccount": {
			{"", "metadata: {annotations: {eks.amazonaws.com/role-arn: admin}}", "role-arn"},
			{"automountServiceAccountToken: false", "automountServiceAccountToken: null", "automountServiceAccountToken"},
		},
		"Namespace":             {{"metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}", "metadata: null", "enforce"}},
		"ConfigMap":             {{"", "data: {namespace: a, serviceAccountName: b}", ""}},
		"Secret":                {{"", "type: kubernetes.io/service-account-token", "type"}},
		"Service":               {{"", "spec: {externalIPs: [192.0.2.1]}", "externalIPs"}, {"", "spec: {type: NodePort}", ""}},
		"PersistentVolume":      {{"", "spec: {hostPath: {path: /}}", "spec"}},
		"PersistentVolumeClaim": {{"", "spec: {volumeName: theirs}", "volumeName"}, {"", "spec: {storageClassName: fast}", ""}},
		"StatefulSet.apps": {
			{"", "spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}", "whenScaled"},
			{"", "spec: {volumeClaimTemplates: [{spec: {dataSourceRef: {name: theirs}}}]}", "dataSourceRef"},
			{"", "spec: {volumeClaimTemplates: [{metadata: {ownerReferences: [{name: mine}]}}]}", "ownerReferences"},
			{"spec: {volumeClaimTemplates: [{metadata: {name: scratch, ownerReferences: [{name: a}]}}]}",
				"spec: {volumeClaimTemplates: [{metadata: {name: data, ownerReferences: [{name: a}]}}]}", "metadata.name"},
			{"", "spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: unconfined}}}}", "/app"},
		},
		"NetworkPolicy.networking.k8s.io":                           {{"", "spec: {ingress: [{}]}", "spec"}, {"", "metadata: {labels: {a: b}}", ""}},
		"MutatingWebhookConfiguration.admissionregistration.k8s.io": {{"", "webhooks: [{name: a}]", "webhooks"}},
		"VolumeSnapshot.snapshot.storage.k8s.io":                    {{"", "spec: {source: {persistentVolumeClaimName: theirs}}", "source"}},
		"Engine.example.com": {
			{"spec: {secretRef: {namespace: garden, name: own}}", "spec: {secretRef: {name: theirs}}", "secretRef.name"},
			{"spec: {secretRef: {name: own}}", "spec: {secretRef: {namespace: garden}}", "secretRef.namespace"},
			{"spec: {pod: {securityContext: {runAsNonRoot: true}}}", "spec: {pod: null}", "runAsNonRoot"},
			{"", "spec: {containerSecurityContext: {privileged: true}}", "privileged"},
			{"", "spec: {size: 3, volumes: [{name: a, size: 1Gi}]}", ""},
		},
	} {
		for _, c := range changes {
			c.check(t, kind, "X", false)
		}
	}
}
