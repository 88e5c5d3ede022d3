package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

const (
	// A shorter value is hidden only where it is a word of its own. Hiding it inside other words would garble the
	// message, and give the value away.
	minInnerLength = 6
	// A shorter value is hidden only in quotes, unless it is no plain word.
	minWordLength = 4
	// minLineLength is for one line of a longer value, as a line diff shows it.
	minLineLength = 8
)

var (
	// commonWords tell nothing, and messages need them.
	commonWords = []string{"true", "false", "null", "none"}

	// passwordInURL also finds that in a database's address without a scheme.
	passwordInURL = regexp.MustCompile(`:([^\s/]\S*)@`)
	// credentialSetting is a line of a configuration file, a field of JSON, or a parameter of an address.
	credentialSetting = regexp.MustCompile(`(?i)(?:pass|pwd|secret|token|key|auth|credential)[\w.-]*["']?[ \t]*[:=][ \t]*("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s;&,]+)`)
	percentEscape     = regexp.MustCompile(`%[0-9A-F]{2}`)
)

// part is a value, or a piece of one that is a secret by itself.
type part struct {
	text      string
	spellings func() []string
}

func partsOf(whole string) (parts []*part) {
	trimmed := strings.TrimSpace(whole)
	texts := []string{whole, trimmed}
	for line := range strings.Lines(trimmed) {
		if line = strings.TrimSpace(line); len(line) >= minLineLength {
			texts = append(texts, line)
		}
	}
	for _, match := range passwordInURL.FindAllStringSubmatch(trimmed, -1) {
		unescaped, _ := url.PathUnescape(match[1]) // It is empty for a password that was not escaped.
		texts = append(texts, match[1], unescaped)
	}
	for _, match := range credentialSetting.FindAllStringSubmatch(trimmed, -1) {
		setting := strings.Trim(match[1], `"'`)
		if len(setting) >= minInnerLength {
			_ = json.Unmarshal([]byte(match[1]), &setting) // Only a text in double quotes has escapes.
			texts = append(texts, setting)
		}
	}
	for _, text := range distinct(texts) {
		parts = append(parts, &part{text, sync.OnceValue(func() []string { return spellings(text) })})
	}
	return parts
}

func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return text == "" })
}

// find returns where text quotes the part.
func (p *part) find(text string) (found []span) {
	if len(p.text) > len(text) { // No spelling is shorter than the part.
		return nil
	}
	length := len(strings.TrimSpace(p.text))
	isTelling := length >= minWordLength && !slices.Contains(commonWords, strings.ToLower(strings.TrimSpace(p.text))) ||
		length == minWordLength-1 && strings.ContainsFunc(p.text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsSpace(r) })
	for _, spelling := range p.spellings() {
		for _, s := range occurrences(text, spelling) {
			before, after := byteAt(text, s.start-1), byteAt(text, s.end)
			switch {
			case length >= minInnerLength:
				found = append(found, withoutLineBreak(text, s))
			case before == after && (before == '"' || before == '\''):
				found = append(found, span{s.start - 1, s.end + 1})
			case isTelling && !isAlphanumeric(before) && !isAlphanumeric(after):
				found = append(found, withoutLineBreak(text, s))
			}
		}
	}
	return found
}

// withoutLineBreak keeps the lines of a message apart, although the value ends with a line break.
func withoutLineBreak(text string, s span) span {
	return span{s.start, s.start + len(strings.TrimRight(text[s.start:s.end], "\r\n"))}
}

func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isAlphanumeric(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' }

// spellings returns the ways in which a message may quote a text.
func spellings(text string) []string {
	all := []string{text, strings.ReplaceAll(text, "'", "''"), strings.ReplaceAll(text, "'", `'\''`), html.EscapeString(text)}
	for _, quoted := range quotings(text) {
		all = append(append(all, quoted), quotings(quoted)...) // Errors are often quoted within errors.
	}
	query := url.QueryEscape(text)
	for _, escaped := range []string{query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(text), url.User(text).String(), (&url.URL{Path: text}).EscapedPath()} {
		all = append(all, escaped, percentEscape.ReplaceAllStringFunc(escaped, strings.ToLower))
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		encoded := encoding.EncodeToString([]byte(text))
		all = append(all, encoded, strings.TrimRight(encoded, "="))
		if len(text) >= minInnerLength {
			all = append(all, withinBase64(encoding, text)...)
		}
	}
	if len(text) >= minWordLength {
		all = append(all, asNumbers([]byte(text))...)
	}
	return distinct(all)
}

// asNumbers returns the bytes in hexadecimal, and as the lists that Go and its loggers print for a Secret's data.
func asNumbers(data []byte) []string {
	decimal := strings.Trim(fmt.Sprintf("%d", data), "[]")
	all := []string{decimal, strings.ReplaceAll(decimal, " ", ","), strings.ReplaceAll(decimal, " ", ", ")}
	for _, format := range []string{"%x", "%X"} {
		spaced := fmt.Sprintf(strings.Replace(format, "%", "% ", 1), data)
		all = append(all, fmt.Sprintf(format, data), spaced, strings.ReplaceAll(spaced, " ", ":"))
	}
	return append(all, strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%#v", data), "[]byte{"), "}"))
}

// quotings returns the text as Go and JSON write it between quotes.
func quotings(text string) []string {
	var plainJSON strings.Builder
	encoder := json.NewEncoder(&plainJSON)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	safeJSON, _ := json.Marshal(text)
	all := []string{strconv.Quote(text), strconv.QuoteToASCII(text), strings.TrimSpace(plainJSON.String()), string(safeJSON)}
	for i, quoted := range all {
		all[i] = quoted[1 : len(quoted)-1]
	}
	return distinct(all)
}

// withinBase64 returns the characters that depend on text alone where it is encoded as a part of something longer, as
// in basic authentication. They differ with its offset in a group of three bytes.
func withinBase64(encoding *base64.Encoding, text string) (cores []string) {
	const bitsPerByte, bitsPerCharacter = 8, 6
	for offset := range 3 {
		encoded := encoding.EncodeToString(append(make([]byte, offset), text...))
		first, end := (offset*bitsPerByte+bitsPerCharacter-1)/bitsPerCharacter, (offset+len(text))*bitsPerByte/bitsPerCharacter
		cores = append(cores, encoded[first:end])
	}
	return cores
}
