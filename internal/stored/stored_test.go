package stored_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/stored"
)

// exempt are the folders that may spell a stored name. All but the first see the library from outside.
var exempt = []string{"internal/stored", "cmd", "deploytest", "examples", "internal/tests", "test"}

func TestNoOtherPackageSpellsAStoredName(t *testing.T) {
	module, checked := os.DirFS("../.."), 0
	require.NoError(t, fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (slices.Contains(exempt, path) || entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(module, path)
		for _, position := range storedNamesIn(path, source) {
			t.Errorf("%s: declare this name in internal/stored", position)
		}
		checked++
		return err
	}))
	require.NotZero(t, checked)
}

func storedNamesIn(path string, source []byte) (found []token.Position) {
	file := token.NewFileSet().AddFile(path, -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, 0)
	for at, kind, text := s.Scan(); kind != token.EOF; at, kind, text = s.Scan() {
		if kind == token.STRING && strings.Contains(text, stored.Domain) {
			found = append(found, file.Position(at))
		}
	}
	return found
}
