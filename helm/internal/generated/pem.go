package generated

import (
	"encoding/pem"
	"regexp"
	"strings"
)

// This file makes a key or a certificate read the same, however a template has indented or escaped it.

const pemStart = "-----BEGIN "

var (
	pemBlock   = regexp.MustCompile(`-----BEGIN ([A-Z ]+)-----((?:[A-Za-z0-9+/=\s]|\\+n)+)-----END [A-Z ]+-----`)
	pemSpacing = regexp.MustCompile(`\s|\\+n`)
	// encodedPEM matches the base64 of a text that begins with a block.
	encodedPEM = regexp.MustCompile(`LS0tLS1CRUdJTi[A-Za-z0-9+/]+=*`)
)

// withPlainPEM spells each block as package pem does.
func withPlainPEM(text string) string {
	if !strings.Contains(text, pemStart) {
		return text
	}
	return pemBlock.ReplaceAllStringFunc(text, func(block string) string {
		parts := pemBlock.FindStringSubmatch(block)
		content := fromBase64(pemSpacing.ReplaceAllString(parts[2], ""))
		if content == "" {
			return block
		}
		return withoutLastNewline(string(pem.EncodeToMemory(&pem.Block{Type: parts[1], Bytes: []byte(content)})))
	})
}

// blockKind returns "KEY" or "CERTIFICATE", or "" for a text that is no block.
func blockKind(text string) string {
	header, isBlock := strings.CutPrefix(text, pemStart)
	if header, _, _ = strings.Cut(header, "-"); !isBlock {
		return ""
	}
	return header[strings.LastIndex(header, " ")+1:]
}

// respelt is the reverse of withPlainPEM, for a text that has come from original.
func respelt(text, original string) string {
	for _, block := range pemBlock.FindAllString(original, -1) {
		text = strings.Replace(text, withPlainPEM(block), block, 1)
	}
	return text
}

// withoutLastNewline and withLastNewline change only a block, whose last newline a template may trim.
func withoutLastNewline(text string) string {
	if strings.HasPrefix(text, pemStart) {
		return strings.TrimSuffix(text, "\n")
	}
	return text
}

func withLastNewline(text string) string {
	if strings.HasPrefix(text, pemStart) {
		return withoutLastNewline(text) + "\n"
	}
	return text
}
