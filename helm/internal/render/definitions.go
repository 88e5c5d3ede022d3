package render

import (
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// CRDs returns the objects in the crds folders of the chart, and of the subcharts that values leave on.
func CRDs(s Source, values map[string]any) ([]*unstructured.Unstructured, error) {
	copied, _ := Normalize(values).(map[string]any)
	c, err := s.load(copied)
	if err != nil {
		return nil, err
	}
	return definitionsOf(c)
}

// definitionsOf takes the first of two CRDs with one name, as Helm does.
func definitionsOf(c *chart.Chart) (all []*unstructured.Unstructured, err error) {
	for _, crd := range c.CRDObjects() {
		objects, err := parseStream(crd.Filename, crd.File.Data)
		if err != nil {
			return nil, err
		}
		for _, obj := range objects {
			if !slices.ContainsFunc(all, func(o *unstructured.Unstructured) bool {
				return o.GetName() == obj.GetName() && o.GetKind() == obj.GetKind()
			}) {
				all = append(all, obj)
			}
		}
	}
	return all, nil
}

// capabilitiesOf counts the chart's own CRDs as served, since they are applied first.
func capabilitiesOf(c *chart.Chart, in Input) (*common.Capabilities, error) {
	version, err := common.ParseKubeVersion(in.KubeVersion)
	if err != nil {
		return nil, err
	}
	if wanted := c.Metadata.KubeVersion; wanted != "" && in.ChecksKubeVersion && !chartutil.IsCompatibleRange(wanted, version.String()) {
		return nil, fmt.Errorf("kubeVersion is %q in Chart.yaml, and the cluster has %s", wanted, in.KubeVersion)
	}
	capabilities := common.DefaultCapabilities.Copy()
	if capabilities.KubeVersion = *version; in.APIVersions != nil {
		capabilities.APIVersions = in.APIVersions
	}
	definitions, err := definitionsOf(c)
	for _, crd := range definitions {
		group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
		kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
		versions, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
		list, _ := versions.([]any)
		for _, v := range list {
			if v, _ := v.(map[string]any); v["served"] == true {
				apiVersion := fmt.Sprint(group, "/", v["name"])
				capabilities.APIVersions = append(slices.Clip(capabilities.APIVersions), apiVersion, apiVersion+"/"+kind)
			}
		}
	}
	return capabilities, err
}
