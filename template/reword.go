package template

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	// position matches how text/template starts a message. The expression that it quotes is dropped, since it shows
	// the hooks.
	position = regexp.MustCompile(`(?s)^template: <main>:(\d+)(?::\d+)?: (?:executing ".*?" at <.*?>: )?`)
	// compared matches the messages of text/template that print whole maps and lists.
	compared = regexp.MustCompile(`(?s)non-comparable type.*`)
	// badURL matches sprig's messages that print a URL, or the credentials in one.
	badURL = regexp.MustCompile(`(?s)(error calling url(?:Parse|Join): ).*`)
)

func undefinedFunction(name string) error {
	return fmt.Errorf("function %.100q is not defined", name)
}

// rewordedError has another message than the error that it wraps.
type rewordedError struct {
	message string
	cause   error
}

func (e *rewordedError) Error() string { return e.message }
func (e *rewordedError) Unwrap() error { return e.cause }

// reword puts an error from text/template in terms of what the author wrote.
func reword(err error) error {
	if own, ok := errors.AsType[siteError](err); ok {
		return own.error
	}
	if errors.Unwrap(err) == nil && errors.Is(err, errTooMuchOutput) {
		return err // A writer's error, which text/template passes on as it is.
	}
	message := position.ReplaceAllString(err.Error(), "line $1: ")
	message = compared.ReplaceAllString(message, "maps and lists cannot be compared: use deepEqual")
	message = badURL.ReplaceAllString(message, "${1}not a valid URL")
	message = strings.Replace(message, "calling "+hookIndex, "calling index", 1)
	return &rewordedError{message: message, cause: errors.Unwrap(err)}
}
