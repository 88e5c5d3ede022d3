package redact

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
)

// WithLog returns a context whose logger hides every known value.
func (r *Redactor) WithLog(ctx context.Context) context.Context {
	logger, err := logr.FromContext(ctx)
	if err != nil || logger.GetSink() == nil {
		return ctx
	}
	if sink, isWrapped := logger.GetSink().(logSink); isWrapped && sink.redactor.leader() == r.leader() {
		return ctx
	}
	return logr.NewContext(ctx, logger.WithSink(logSink{logger.WithCallDepth(1).GetSink(), r}))
}

// logSink cleans each line before the sink within gets it.
type logSink struct {
	logr.LogSink
	redactor *Redactor
}

func (s logSink) Info(level int, message string, pairs ...any) {
	s.LogSink.Info(level, s.redactor.Text(message), s.clean(pairs)...)
}

func (s logSink) Error(err error, message string, pairs ...any) {
	s.LogSink.Error(s.redactor.Error(err), s.redactor.Text(message), s.clean(pairs)...)
}

func (s logSink) WithValues(pairs ...any) logr.LogSink {
	return logSink{s.LogSink.WithValues(s.clean(pairs)...), s.redactor}
}

func (s logSink) WithName(name string) logr.LogSink {
	return logSink{s.LogSink.WithName(s.redactor.Text(name)), s.redactor}
}

func (s logSink) WithCallDepth(depth int) logr.LogSink {
	if sink, can := s.LogSink.(logr.CallDepthLogSink); can {
		s.LogSink = sink.WithCallDepth(depth)
	}
	return s
}

// clean turns only those keys and values into text that have something to hide.
func (s logSink) clean(pairs []any) []any {
	pairs = slices.Clone(pairs)
	for i, value := range pairs {
		for _, text := range printings(value) {
			if clean := s.redactor.Text(text); clean != text {
				pairs[i] = clean
				break
			}
		}
	}
	return pairs
}

// printings returns the ways in which a logger may print a value. Unlike fmt, most of them follow pointers.
func printings(value any) []string {
	if text, isText := value.(string); isText {
		return []string{text}
	}
	_, structured := funcr.NewFormatter(funcr.Options{}).FormatInfo(0, "", []any{"", value})
	_, structured, _ = strings.Cut(structured, ` ""=`)
	encoded, _ := json.Marshal(value) // What does not encode, no logger prints as JSON.
	return []string{fmt.Sprintf("%+v", value), structured, string(encoded), slog.AnyValue(value).Resolve().String()}
}
