package controller

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

// retryAnnotation has the repository opened again whenever its value changes.
const retryAnnotation = "backup.examples.deploykit.io/retry"

var (
	// Each session adds the right to write its own status.
	agentRules   = component.Permissions{component.Allow("", v1alpha1.GroupVersion.Group, "backupsessions", "get", "watch")}.Rules()
	triggerRules = component.Permissions{component.Allow("", v1alpha1.GroupVersion.Group, "backupsessions", "create", "get")}.Rules()
)

func (o Operator) configurations() reconciler.Options[*v1alpha1.BackupConfiguration] {
	return reconciler.Options[*v1alpha1.BackupConfiguration]{
		For: &v1alpha1.BackupConfiguration{}, Build: o.buildConfiguration,
		UpdateStatus: func(ctx context.Context, cfg *v1alpha1.BackupConfiguration, result reconciler.Result) error {
			return errors.Join(publishPath(ctx, cfg, result), publishVerdict(ctx, cfg, result))
		},
		Conditions: func(c *v1alpha1.BackupConfiguration) *[]metav1.Condition { return &c.Status.Conditions },
		Nodes:      func(c *v1alpha1.BackupConfiguration) *[]reconciler.NodeStatus { return &c.Status.Nodes },
	}
}

func (o Operator) buildConfiguration(ctx context.Context, s *kube.Scope, cfg *v1alpha1.BackupConfiguration) (*component.Graph, error) {
	description, err := describe(ctx, s, cfg.Spec.Repository)
	if err != nil {
		return nil, err
	}
	return o.configurationGraph(ctx, s, cfg, description), nil
}

func (o Operator) configurationGraph(ctx context.Context, s *kube.Scope, cfg *v1alpha1.BackupConfiguration, description restic.Repository) *component.Graph {
	g, policy := component.NewGraph(), kube.Policy{AdoptFrom: o.AdoptFrom}
	storage := restic.New(s, restic.Values{Name: cfg.Name, Repository: description})
	settled := g.Add("repository", storage)
	// After a migration, the path is known only once that node has been restored.
	addWithPath := func(name string, build func(restic.Repository) (component.Deployer, error), after ...component.Dependency) {
		g.AddLazy(name, func(ctx context.Context) (component.Deployer, error) {
			repository, err := storage.Repository(ctx)
			if err != nil {
				return nil, err
			}
			return build(repository)
		}, append(after, settled)...)
	}

	addWithPath("init", func(repository restic.Repository) (component.Deployer, error) {
		key := strings.Join([]string{cfg.Spec.Repository, repository.Location(), cfg.Annotations[retryAnnotation]}, " ")
		return once(s, restic.Job{Container: o.container(cfg, repository, "init")}, job.Values{Name: s.Name("init"), RunKey: key, Retries: 3})
	})

	for _, target := range cfg.Spec.Targets {
		name := nameOf(target.TargetRef)
		found, err := inspect(ctx, s, target)
		// Unlike an error node, this holds up only a deployment: a bad target must not stop a migration.
		checked := g.Add("check/"+name, component.Funcs{DeployFunc: func(context.Context) error { return err }})
		if target.Kind != deployment && target.Kind != statefulSet {
			continue
		}
		access := g.Add(accessPrefix+name, rbac.New(s, rbac.Values{
			Name: s.Name(name), AccountName: found.account, ExistingAccount: true, Rules: agentRules, Policy: policy,
		}), checked)
		addWithPath(name, func(repository restic.Repository) (component.Deployer, error) {
			return sidecar.New(s, sidecar.Values{
				Target: sidecar.Workload{Kind: target.Kind, Name: target.Name}, Ensurer: o.agent(cfg, repository, target), Policy: policy,
			}), nil
		}, access)
	}

	if cfg.Spec.Check != nil {
		addWithPath("check", func(repository restic.Repository) (component.Deployer, error) { return o.check(s, cfg, repository) })
	}
	if cfg.Spec.Drill != nil {
		addWithPath(drillNode, func(repository restic.Repository) (component.Deployer, error) { return o.drill(s, cfg, repository) })
	}

	trigger := rbac.New(s, rbac.Values{Name: s.Name("backup"), Rules: triggerRules, Policy: policy})
	access := g.Add(accessPrefix+"schedule", trigger)
	name, err := o.scheduleName(ctx, s, cfg)
	if err != nil {
		g.AddError("schedule", err)
		return g
	}
	g.Add("schedule", cronjob.New(s, cronjob.Values{
		Name: name, Schedule: cfg.Spec.Schedule, TimeZone: cfg.Spec.TimeZone, Suspend: cfg.Spec.Suspend,
		Pod: o.trigger(cfg, trigger.AccountName()), Policy: policy,
	}), access)
	return g
}

// scheduleName is that of formol's CronJob, if there is one to adopt. Left beside the new one, it would go on running.
func (o Operator) scheduleName(ctx context.Context, s *kube.Scope, cfg *v1alpha1.BackupConfiguration) (string, error) {
	if len(o.AdoptFrom) == 0 {
		return s.Name("backup"), nil
	}
	var earlier batchv1.CronJob
	if err := s.Get(ctx, client.ObjectKey{Name: "backup-" + cfg.Name}, &earlier); err != nil {
		return s.Name("backup"), client.IgnoreNotFound(err)
	}
	// The configuration "backup-a" has the CronJob that formol would have for "a-backup".
	if owner := metav1.GetControllerOf(&earlier); owner != nil && owner.Name != cfg.Name {
		return s.Name("backup"), nil
	}
	return earlier.Name, nil
}

func (o Operator) check(s *kube.Scope, cfg *v1alpha1.BackupConfiguration, repository restic.Repository) (component.Deployer, error) {
	args, err := restic.Check{ReadDataPercent: cfg.Spec.Check.ReadDataPercent}.Args()
	if err != nil {
		return nil, err
	}
	pod, err := restic.Job{Container: o.container(cfg, repository, append([]string{"restic"}, args...)...)}.Pod()
	pod.Spec.AutomountServiceAccountToken = new(false)
	return cronjob.New(s, cronjob.Values{
		Name: s.Name("check"), Schedule: cfg.Spec.Check.Schedule, TimeZone: cfg.Spec.TimeZone, Suspend: cfg.Spec.Suspend, Pod: pod, Deadline: timeout,
	}), err
}

func (o Operator) agent(cfg *v1alpha1.BackupConfiguration, repository restic.Repository, target v1alpha1.Target) restic.Sidecar {
	agent := restic.Sidecar{
		Container: o.container(cfg, repository, "agent", "--configuration="+cfg.Name, hostFlag(target.TargetRef)),
		From:      target.Container, Paths: target.Paths, ShareProcessNamespace: true,
	}
	agent.Name = "backup"
	var usersText []string
	if hasCommands(target) {
		agent.Tools = []string{"/usr/local/bin/" + program, "/usr/bin/restic", "/etc/ssl/certs/ca-certificates.crt"}
		agent.Command = []string{restic.ToolsDirectory + "/" + program}
		agent.Env = []corev1.EnvVar{{Name: "SSL_CERT_FILE", Value: restic.ToolsDirectory + "/ca-certificates.crt"}}
		commands, _ := json.Marshal(target.Commands) // An API type always encodes.
		usersText = []string{"--restic=" + restic.ToolsDirectory + "/restic", "--commands=" + string(commands)}
	}
	agent.Args = append(agent.Args, literal(slices.Concat(usersText, []string{"--"}, target.Paths))...)
	return agent
}

func (o Operator) trigger(cfg *v1alpha1.BackupConfiguration, account string) corev1.PodTemplateSpec {
	label := func(variable, key string) corev1.EnvVar {
		return corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{
			FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "metadata.labels['" + key + "']"},
		}}
	}
	return corev1.PodTemplateSpec{Spec: corev1.PodSpec{ServiceAccountName: account, Containers: []corev1.Container{{
		Name: "trigger", Image: o.Image, Command: []string{program}, SecurityContext: restricted(imageUser),
		Args: []string{"trigger", "--configuration=" + cfg.Name, "--namespace=" + cfg.Namespace, "--job=$(JOB_NAME)", "--job-uid=$(JOB_UID)"},
		Env:  []corev1.EnvVar{label("JOB_NAME", batchv1.JobNameLabel), label("JOB_UID", batchv1.ControllerUidLabel)},
	}}}}
}

// publishPath tells sessions where the repository is, for as long as it is known to open.
func publishPath(ctx context.Context, cfg *v1alpha1.BackupConfiguration, result reconciler.Result) error {
	if result.Operation == reconciler.Migrate {
		return nil
	}
	cfg.Status.RepositoryPath = ""
	opened := slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool { return n.Name == "init" && n.Phase == component.Done })
	if !opened || result.Operation == reconciler.Destroy {
		return nil
	}
	repository, err := result.Graph.Component("repository").(*restic.Restic).Repository(ctx)
	if err == nil {
		cfg.Status.RepositoryPath = repository.Path
	}
	return err
}
