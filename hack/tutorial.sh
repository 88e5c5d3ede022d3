#!/usr/bin/env bash
# Follows docs/tutorial.md in the working directory: it saves each Go block under the name that the text before
# it gives, and runs each sh block. outside.sh calls it, with a module proxy that has the last commit.
set -euo pipefail

awk '
	/^Save this as `/ { split($0, parts, "`"); file = parts[2] }
	/^```go$/ { block = "go"; print "mkdir -p \"$(dirname " file ")\" && cat >" file " <<\\END_OF_FILE"; next }
	/^```sh$/ { block = "sh"; next }
	/^```$/ { if (block == "go") print "END_OF_FILE"; block = ""; next }
	block != "" { print }
' "$(dirname "$0")/../docs/tutorial.md" >tutorial.sh
bash -euo pipefail tutorial.sh | tee tutorial.log
grep -q '^ok.*example.com/website-operator' tutorial.log
