package provider

import (
	"cmp"
	"errors"
	"reflect"
	"time"
)

// requeueRequest takes Gardener's *RequeueAfterError apart, and returns any other error as it is. It goes by
// the fields, since the type has no method to ask, and importing it would link all of Gardener.
func requeueRequest(failure error) (delay time.Duration, cause error) {
	for err := failure; err != nil; err = errors.Unwrap(err) {
		value := reflect.Indirect(reflect.ValueOf(err))
		if value.Kind() != reflect.Struct {
			continue
		}
		afterField, causeField := value.FieldByName("RequeueAfter"), value.FieldByName("Cause")
		if !afterField.IsValid() || !causeField.IsValid() {
			continue
		}
		if delay, isRequest := reflect.TypeAssert[time.Duration](afterField); isRequest {
			cause, _ = reflect.TypeAssert[error](causeField)
			return delay, cmp.Or(cause, failure)
		}
	}
	return 0, failure
}
