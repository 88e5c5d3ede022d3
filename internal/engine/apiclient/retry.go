package apiclient

import "errors"

// maxAttempts bounds how often a verb starts over because an object changed under it. Adopting takes a fresh start for
// each apply stage.
const maxAttempts = 12

// RetryOnConflict calls try again, at once, while it returns [ErrConflict].
func RetryOnConflict(try func() error) (err error) {
	for range maxAttempts {
		if err = try(); !errors.Is(err, ErrConflict) {
			break
		}
	}
	return err
}
