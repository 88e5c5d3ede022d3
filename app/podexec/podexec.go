// Package podexec runs an application's commands in its pods, through the API server.
//
// Make one [Executor] for the process, and pass it in the Values of package app. No shell reads a command's arguments,
// and each command's time and output are limited.
package podexec

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/pods"
)

const defaultTimeout = 10 * time.Minute

// Options configures an [Executor].
type Options struct {
	// Timeout limits a command. The default is ten minutes. The process in the pod may outlive it.
	Timeout time.Duration
}

// Executor is an [app.Executor] without a TTY. It needs list on pods, and get and create on pods/exec.
// It is safe for concurrent use.
type Executor struct {
	config  *rest.Config
	core    corev1client.CoreV1Interface
	timeout time.Duration
}

// New returns an executor for the cluster of cfg.
func New(cfg *rest.Config, opts Options) (*Executor, error) {
	core, err := corev1client.NewForConfig(cfg)
	if err != nil {
		return nil, err
	}
	return &Executor{config: rest.CopyConfig(cfg), core: core, timeout: cmp.Or(opts.Timeout, defaultTimeout)}, nil
}

// Exec runs the command in the newest pod that fits. More than 1 MiB of standard output is an error.
// That of a command which fails has the exit code and the end of its standard error.
func (e *Executor) Exec(ctx context.Context, c app.Command) ([]byte, error) {
	if len(c.Args) == 0 || c.Namespace == "" || len(c.Labels) == 0 || c.Container == "" {
		return nil, component.Invalid("Command", "needs Namespace, Labels, Container and Args")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.timeout, fmt.Errorf("not finished after %s: %w", e.timeout, context.DeadlineExceeded))
	defer cancel()
	pod, err := e.findPod(ctx, c)
	if err != nil {
		return nil, err
	}
	output, err := e.run(ctx, pod, c)
	if err != nil {
		return nil, fmt.Errorf("%s in pod %s: %w", c.Args[0], pod, err)
	}
	return output, nil
}

func (e *Executor) findPod(ctx context.Context, c app.Command) (string, error) {
	selector, err := labels.ValidatedSelectorFromSet(c.Labels)
	if err != nil {
		return "", component.Invalid("Command.Labels", "%w", err)
	}
	list, err := e.core.Pods(c.Namespace).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return "", err
	}
	fitting := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return !fits(&pod, c) })
	if len(fitting) == 0 {
		state := "ready"
		if c.AllowUnready {
			state = "running"
		}
		return "", pods.Pending("NoPod", "no pod with "+selector.String()+" is "+state)
	}
	return slices.MaxFunc(fitting, func(a, b corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }).Name, nil
}

func fits(pod *corev1.Pod, c app.Command) bool {
	running := slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.Name == c.Container && s.State.Running != nil
	})
	ready := slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
	return pod.DeletionTimestamp == nil && running && (ready || c.AllowUnready)
}

func (e *Executor) run(ctx context.Context, pod string, c app.Command) ([]byte, error) {
	options := &corev1.PodExecOptions{Container: c.Container, Command: c.Args, Stdin: c.Stdin != nil, Stdout: true, Stderr: true}
	stream, err := e.connect(e.core.RESTClient().Post().Namespace(c.Namespace).Resource("pods").Name(pod).SubResource("exec").
		VersionedParams(options, scheme.ParameterCodec).URL())
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout, stderr := &head{overflow: stop}, &tail{}
	streams := remotecommand.StreamOptions{Stdout: stdout, Stderr: stderr}
	if c.Stdin != nil {
		streams.Stdin = bytes.NewReader(c.Stdin)
	}
	err = stream.StreamWithContext(ctx, streams)
	// An overflow is an error even if the command has ended by itself first.
	if cause := context.Cause(ctx); cause != nil && (err != nil || errors.Is(cause, errTooMuchOutput)) {
		return nil, cause
	}
	if err == nil {
		return stdout.data, nil
	}
	if said := strings.TrimSpace(stderr.String()); said != "" && !c.Sensitive {
		return nil, fmt.Errorf("%w: %s", err, said)
	}
	return nil, err
}

// connect falls back to SPDY only if the upgrade to a WebSocket fails, so that no command runs twice.
func (e *Executor) connect(at *url.URL) (remotecommand.Executor, error) {
	websocket, err := remotecommand.NewWebSocketExecutor(e.config, "GET", at.String())
	if err != nil {
		return nil, err
	}
	spdy, err := remotecommand.NewSPDYExecutor(e.config, "POST", at)
	if err != nil {
		return nil, err
	}
	return remotecommand.NewFallbackExecutor(websocket, spdy, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	})
}
