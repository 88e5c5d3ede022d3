package render

import (
	"encoding/json"
	"strconv"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Normalize returns a deep copy that has only JSON's maps and lists. A number is an int64 or a float64, as under Helm, and
// an integer is not printed as 1e+06. The value must be one that JSON can encode.
func Normalize(value any) any {
	switch value := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, item := range value {
			copied[key] = Normalize(item)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = Normalize(item)
		}
		return copied
	case nil, string, bool, int64, float64:
		return value
	}
	var plain any
	data, _ := json.Marshal(value)
	_ = utiljson.Unmarshal(data, &plain) // See above.
	return plain
}

// TextsIn returns the texts and whole numbers in normalized values, at any depth.
func TextsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case int64:
		return []string{strconv.FormatInt(value, 10)}
	case map[string]any:
		for _, item := range value {
			texts = append(texts, TextsIn(item)...)
		}
	case []any:
		for _, item := range value {
			texts = append(texts, TextsIn(item)...)
		}
	}
	return texts
}
