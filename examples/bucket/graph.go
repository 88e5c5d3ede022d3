package bucket

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/kube"
)

// Graph returns a bucket, and a nightly backup into it.
func Graph(s *kube.Scope, provider Provider) *component.Graph {
	g := component.NewGraph()
	bucket := New(s, provider)
	made := g.Add("bucket", bucket)
	g.AddLazy("schedule", func(ctx context.Context) (component.Deployer, error) {
		name, err := bucket.BucketName(ctx)
		pod := corev1.PodSpec{Containers: []corev1.Container{{Name: "backup", Image: "example.com/backup:1", Args: []string{name}}}}
		return cronjob.New(s, cronjob.Values{Name: s.Name("backup"), Schedule: "@daily", Pod: corev1.PodTemplateSpec{Spec: pod}}), err
	}, made)
	return g
}
