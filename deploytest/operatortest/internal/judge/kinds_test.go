package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

func TestNotesAreFoundInEachPartOfARecord(t *testing.T) {
	record := &witness.Object{Unstructured: &unstructured.Unstructured{Object: objects.Map{"data": objects.Map{
		"record.json":          `{"version":2,"components":[{"name":"a","notes":{"n":"first"}}],"next":"record-00000008.json"}`,
		"record-00000008.json": `{"components":[{"name":"b"},{"name":"c","notes":{"n":"second"}}]}`,
		"remark":               `{"components":[{"name":"d","notes":{"n":"no part"}}]}`,
	}}}}
	assert.ElementsMatch(t, []string{"first", "second"}, NotesOf(record, "n"))
}
