package resticexec

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
)

// lockNotice starts the line that restic prints on standard output when it meets a lock.
const lockNotice = "repo already locked, waiting up to "

// withoutLockNotice runs restic once, and keeps that line out of stdout.
func (r Runner) withoutLockNotice(ctx context.Context, stdout io.Writer, args []string) error {
	switch {
	case stdout == nil:
		return r.once(ctx, nil, args...)
	case isCommand(args, "dump"), isCommand(args, "cat"):
		// Stored data may have any line, so it cannot be filtered. restic refuses --quiet beside a --verbose.
		return r.once(ctx, stdout, slices.Insert(args, endOfFlags(args), "--quiet", "--verbose=0")...)
	default:
		// With --quiet, commands such as forget and check would report nothing.
		filter := &noticeFilter{out: stdout}
		err := r.once(ctx, filter, args...)
		return cmp.Or(err, filter.flush())
	}
}

// noticeFilter passes on all lines but the lock's notice.
type noticeFilter struct {
	out io.Writer
	// line is what has been written since the last line break.
	line []byte
}

func (f *noticeFilter) Write(p []byte) (n int, err error) {
	for part := range bytes.Lines(p) {
		f.line = append(f.line, part...)
		if bytes.HasSuffix(part, []byte("\n")) {
			if err := f.flush(); err != nil {
				return n, err
			}
		}
		n += len(part)
	}
	return n, nil
}

func (f *noticeFilter) flush() (err error) {
	if len(f.line) > 0 && !bytes.HasPrefix(f.line, []byte(lockNotice)) {
		_, err = f.out.Write(f.line)
	}
	f.line = f.line[:0]
	return err
}
