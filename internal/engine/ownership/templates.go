package ownership

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// otherMarks are those beside [IsMark] by which the engine knows an object.
var otherMarks = []string{stored.OperatorLabel, stored.OwnerShardLabel, stored.SetOwnerAnnotation, stored.SetComponentAnnotation, stored.AnchorAnnotation}

// CheckTemplates refuses an object that has one of the engine's marks in a template. A controller would copy the mark
// to a claim, pod or Job, and an edited record could then have the engine delete that as its own.
func CheckTemplates(content fields.Map) error {
	var found []string
	fields.EachLabelOrAnnotation(content, func(place, name string, _ any) {
		if !strings.HasPrefix(place, "metadata.") && (IsMark(name) || slices.Contains(otherMarks, name)) {
			found = append(found, place+"["+name+"]")
		}
	})
	if len(found) == 0 {
		return nil
	}
	return fmt.Errorf("%s is a mark by which deploykit knows its own objects: remove it from the template", slices.Min(found))
}
