package etcdbackup

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// This file has what etcd-backup-restore asks of each provider's credentials, beyond the keys being there.

func checkAWS(f files) error {
	if !f.lacks("accessKeyID") && f.lacks("secretAccessKey") {
		return errors.New("accessKeyID is used in place of roleARN: remove it, or add secretAccessKey")
	}
	for _, key := range []string{"s3ForcePathStyle", "insecureSkipVerify"} {
		if value, isSet := f[key]; isSet {
			if _, err := strconv.ParseBool(value); err != nil {
				return fmt.Errorf("the value of %s must be true or false, without a newline", key)
			}
		}
	}
	for _, key := range []string{"requestChecksumCalculation", "responseChecksumValidation"} {
		if value, isSet := f[key]; isSet && !slices.Contains([]string{"when_supported", "when_required"}, strings.ToLower(value)) {
			return fmt.Errorf("the value of %s must be when_supported or when_required", key)
		}
	}
	if !f.lacks("endpoint") {
		if err := f.need("endpoint"); err != nil {
			return err
		}
	}
	_, hasKey := f["sseCustomerKey"]
	if _, hasAlgorithm := f["sseCustomerAlgorithm"]; hasKey != hasAlgorithm {
		return errors.New("the Secret needs both sseCustomerKey and sseCustomerAlgorithm, or neither")
	}
	return nil
}

func checkAzure(f files) error {
	if _, err := base64.StdEncoding.DecodeString(f["storageKey"]); err != nil {
		return errors.New("the value of storageKey is not in base64, as Azure issues it")
	}
	return nil
}

// checkSwift counts an empty key of an application credential, since the program chooses the way by the files' names.
func checkSwift(f files) error {
	_, hasID := f["applicationCredentialID"]
	_, hasSecret := f["applicationCredentialSecret"]
	if (hasID || hasSecret) && (!f.lacks("username") || !f.lacks("password")) {
		return errBothSwiftWays
	}
	return nil
}

func checkSwiftJSON(f files) error {
	if !f.lacks("applicationCredentialSecret") && !f.lacks("username") {
		return errBothSwiftWays
	}
	return nil
}

var errBothSwiftWays = errors.New("the Secret must not have both username or password, and applicationCredentialID or applicationCredentialSecret")

const (
	gcpFile = "serviceaccount.json"
	// gardenerGCPDir is where Gardener's GCP provider expects the token of a workload identity.
	gardenerGCPDir = "/var/.gcp"
)

// gcpDirectory checks the credentials, and returns where to mount them. The token of a workload identity must lie beside
// the file that names it.
func gcpDirectory(secret files) (string, error) {
	fields, err := secret.decode(gcpFile)
	if err != nil {
		return "", err
	}
	switch fields["type"] {
	case "service_account":
		return credentialsDir, inGCPFile(fields.need("project_id"))
	case "external_account":
	default:
		return "", inGCPFile(errors.New("the type must be service_account or external_account"))
	}
	var account struct {
		Source struct {
			File   string
			Format struct{ Type string }
		} `json:"credential_source"`
	}
	_ = json.Unmarshal([]byte(secret[gcpFile]), &account) // A field of another type stays empty, and is refused below.
	directories := []string{gardenerGCPDir, credentialsDir}
	i := slices.IndexFunc(directories, func(directory string) bool { return account.Source.File == path.Join(directory, tokenKey) })
	if i < 0 || account.Source.Format.Type != "text" {
		return "", inGCPFile(fmt.Errorf("credential_source must have the file %s/token or %s/token, and a format of the type text", gardenerGCPDir, credentialsDir))
	}
	return directories[i], cmp.Or(inGCPFile(fields.need("audience", "subject_token_type", "token_url", "universe_domain")), secret.need("projectID", tokenKey))
}

func inGCPFile(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("in %s: %w", gcpFile, err)
}
