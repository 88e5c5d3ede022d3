package secret

import (
	"encoding/base64"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/internal/consumers"
	"github.com/deploykit/deploykit/internal/engine/objecttest"
	"github.com/deploykit/deploykit/kube"
)

func TestDecide(t *testing.T) {
	now := time.Unix(10_000, 0)
	pair := func(a, b string) kube.Data { return kube.Data{"a": []byte(a), "b": []byte(b)} }
	old, next := pair("1", "2"), pair("3", "4")
	change := &Change{Old: old, New: next}
	rotation := func(key string, maxAge time.Duration) *Rotation {
		return &Rotation{Keys: []string{"b", "a"}, RotationKey: key, MaxAge: maxAge}
	}
	idle, asked := rotation("done", 0), rotation("next", 0)
	for reason, c := range map[string]struct {
		rotation *Rotation
		phase    phase
		values   kube.Data
		change   *Change
		want     action
	}{
		"no rotation":                      {nil, "", old, nil, rest},
		"the key has been acted on":        {idle, complete, old, nil, rest},
		"the key is unset":                 {rotation("", 0), complete, old, nil, rest},
		"the key has changed":              {asked, complete, old, nil, start},
		"not old enough":                   {rotation("done", time.Hour+time.Second), complete, old, nil, rest},
		"old enough":                       {rotation("done", time.Hour), complete, old, nil, start},
		"the new values are stored":        {idle, activating, old, change, activate},
		"a request waits for its turn":     {asked, activating, old, change, activate},
		"the new values are lost":          {idle, activating, old, nil, start},
		"someone has put them in too soon": {idle, activating, next, change, activate},
		"they are handed out":              {asked, retiring, next, change, retire},
		"someone has put the old back":     {idle, retiring, old, change, activate},
		"a backup from before is back":     {idle, complete, old, change, activate},
		"only the deletion is left":        {asked, complete, next, change, cleanUp},
		"the old values are lost":          {idle, retiring, next, nil, reportLostValues},
		"and a rotation is due":            {asked, retiring, next, nil, startAfterConsumers},
		"half of each":                     {idle, retiring, pair("1", "4"), change, reportOtherValues},
		"old and new are the same":         {idle, retiring, next, &Change{Old: next, New: next}, reportOtherValues},
		"a key no longer rotates":          {&Rotation{Keys: []string{"a"}}, activating, old, change, reportOtherKeys},
		"a key is missing":                 {idle, retiring, next, &Change{Old: kube.Data{"a": old["a"]}, New: next}, reportOtherKeys},
		"switched off":                     {nil, retiring, next, change, reportSwitchedOff},
	} {
		secret := content{c.values, progress{phase: c.phase, rotationKey: "done", handedOut: now.Add(-time.Hour)}}
		assert.Equal(t, c.want, decide(c.rotation, secret, c.change, now), reason)
	}
}

func TestMendedProgress(t *testing.T) {
	now, r := time.Unix(10_000, 0), &Rotation{RotationKey: "asked"}
	earlier := now.Add(-time.Hour)
	for reason, c := range map[string]struct {
		rotation    *Rotation
		hasChange   bool
		given, want progress
	}{
		"switched on":                {r, false, progress{}, progress{complete, "asked", now}},
		"lost in a rotation":         {r, true, progress{}, progress{activating, "asked", now}},
		"intact":                     {r, false, progress{complete, "done", earlier}, progress{complete, "done", earlier}},
		"a time in the future":       {r, false, progress{complete, "done", now.Add(time.Hour)}, progress{complete, "done", now}},
		"switched off":               {nil, false, progress{complete, "done", earlier}, progress{}},
		"switched off in a rotation": {nil, true, progress{retiring, "done", earlier}, progress{retiring, "done", earlier}},
	} {
		assert.Equal(t, c.want, c.given.mended(c.rotation, c.hasChange, now), reason)
	}
}

func TestACopyIsRecognisedByItsValues(t *testing.T) {
	change := &Change{Old: kube.Data{"password": []byte("postgres"), "user": []byte("shop")}, New: kube.Data{"password": []byte("s3cr3t"), "user": []byte("shop")}}
	for url, want := range map[string]consumers.Relation{
		"db://shop:other@db": consumers.Unrelated, "db://shop:postgres@db": consumers.Outdated, "postgres://shop:s3cr3t@db": consumers.Derived,
	} {
		live := objecttest.Live(t, fmt.Sprintf("{apiVersion: v1, kind: Secret, data: {url: %q}}", base64.StdEncoding.EncodeToString([]byte(url))))
		assert.Equal(t, want, change.relate(live), url)
	}
}
