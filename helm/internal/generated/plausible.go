package generated

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// This file keeps a stored value from doing more than stand in the place of a generated one. Anyone who may edit the
// chart's Secret can choose such a value, and a template puts it into YAML as it is.

// ErrAltered is returned for a stored value that changes the objects beyond its own place.
var ErrAltered = errors.New("a stored value that the chart has not generated would change the chart's objects")

// doubt says how far a stored value is from what its function returns.
type doubt int

const (
	noDoubt doubt = iota
	// someDoubt is for a text of another length, and for one that may have YAML's own characters by right.
	someDoubt
	// muchDoubt is for any other value. It can be genuine, as a password is that was given to Helm.
	muchDoubt
)

const bcryptForm = `\$2[aby]\$\d\d\$[./A-Za-z0-9]{53}$`

var (
	base64Form = regexp.MustCompile(`^[A-Za-z0-9+/]*={0,2}$`)
	pemType    = regexp.MustCompile(`^[A-Z ]+$`)
	// textForms has what each function's texts look like.
	textForms = map[string]*regexp.Regexp{
		"randAlphaNum": regexp.MustCompile(`^[A-Za-z0-9]*$`),
		"randAlpha":    regexp.MustCompile(`^[A-Za-z]*$`),
		"randNumeric":  regexp.MustCompile(`^[0-9]*$`),
		"randAscii":    regexp.MustCompile(`^[ -~]*$`),
		"randBytes":    base64Form,
		"encryptAES":   base64Form,
		"uuidv4":       regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`),
		"bcrypt":       regexp.MustCompile(`^` + bcryptForm),
		"htpasswd":     regexp.MustCompile(`^[\w.@-]*:` + bcryptForm),
	}
	textPath    = regexp.MustCompile(`\.env(\[.*\])?\.value$|\.annotations\.`)
	controlPath = regexp.MustCompile(`\.annotations\.[^/]*(helm\.sh|deploykit\.io)/`)
)

// isFreeText holds for the fields outside Secrets and ConfigMaps that are meant for any text.
func isFreeText(path string) bool {
	return textPath.MatchString(path) && !controlPath.MatchString(path)
}

// checkPlausible renders once more, with harmless results in place of the doubtful ones among recalled, and compares.
func checkPlausible(render Templates, p *pass, recalled []Call) error {
	stored, level, isDoubtful := byPosition(recalled), noDoubt, map[callID]bool{}
	for _, c := range p.calls {
		if stored.of(c) != nil {
			level, isDoubtful[c.id] = max(level, doubtAbout(c)), doubtAbout(c) != noDoubt
		}
	}
	if level == noDoubt {
		return nil
	}
	harmless, err := run(render, p.sharesIncluded, func(c *call) (json.RawMessage, error) {
		if same := p.byID[c.id]; same != nil && !isDoubtful[c.id] {
			return same.Value, nil
		}
		return madeUp(c, false)
	})
	if err != nil || !differsOnlyInTexts(p.objects, harmless.objects, level) {
		return ErrAltered
	}
	return nil
}

// doubtAbout judges the stored result of a call.
func doubtAbout(c *call) doubt {
	text, args := c.Texts()[""], c.args
	switch form := textForms[c.Function]; {
	case c.Function == "now":
		return noDoubt
	case c.Function == "randInt":
		return unless(isInRange(c, c.Value))
	case c.Function == "shuffle":
		return unless(isShuffled(text, c.text(0)))
	case form == nil: // Keys and certificates are left.
		for _, text := range c.Texts() {
			if text != "" && !isPEM(text) {
				return muchDoubt
			}
		}
		return unless(len(c.Texts()) > 0)
	case !form.MatchString(text):
		return muchDoubt
	case c.Function == "randAscii", form != base64Form && strings.HasPrefix(c.Function, "rand") && int64(len(text)) != args[0].Int():
		return someDoubt
	default:
		return noDoubt
	}
}

func unless(isPossible bool) doubt {
	if isPossible {
		return noDoubt
	}
	return muchDoubt
}

func isPEM(text string) bool {
	block, _ := pem.Decode([]byte(text))
	return block != nil && len(block.Headers) == 0 && pemType.MatchString(block.Type) && string(pem.EncodeToMemory(block)) == text
}

// differsOnlyInTexts compares a render that has doubtful values with one that has harmless ones in their place.
func differsOnlyInTexts(doubtful, harmless []*unstructured.Unstructured, level doubt) bool {
	sameObject := func(a, b *unstructured.Unstructured) bool {
		holdsText := a.GetAPIVersion() == "v1" && (a.GetKind() == "Secret" || a.GetKind() == "ConfigMap")
		return a.GroupVersionKind() == b.GroupVersionKind() && haveSameShape("", a.Object, b.Object, func(path, one, other string) bool {
			isContent := holdsText && !strings.HasPrefix(path, ".metadata.") || isFreeText(path)
			return level < muchDoubt || isContent || punctuation(one) == punctuation(other)
		})
	}
	return slices.EqualFunc(doubtful, harmless, sameObject)
}

// haveSameShape reports whether two values are equal but for the texts that mayDiffer accepts.
func haveSameShape(path string, a, b any, mayDiffer func(path, a, b string) bool) bool {
	switch a := a.(type) {
	case map[string]any:
		other, isMap := b.(map[string]any)
		for key, item := range a {
			if counterpart, found := other[key]; !found || !haveSameShape(path+"."+key, item, counterpart, mayDiffer) {
				return false
			}
		}
		return isMap && len(a) == len(other)
	case []any:
		other, isList := b.([]any)
		return isList && slices.EqualFunc(a, other, func(x, y any) bool { return haveSameShape(path, x, y, mayDiffer) })
	case string:
		other, isText := b.(string)
		return isText && mayDiffer(path, a, other)
	default:
		return a == b
	}
}

func punctuation(text string) string {
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return -1
		}
		return r
	}, text)
}
