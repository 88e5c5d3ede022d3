#!/usr/bin/env bash
# Prints the path of rclone, whose S3 server the extension example is tested against, and fetches it if need be.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

dir=$cache/rclone
lock "$dir"
if [[ -x $dir/bin/rclone ]]; then
	echo "$dir/bin/rclone"
elif has_conda; then
	conda_install "$dir" "rclone>=1.68"
	echo "$dir/bin/rclone"
elif ! command -v rclone; then
	echo "Install rclone 1.68 or later, or micromamba to have it fetched." >&2
	exit 3 # The examples' tests skip on this.
fi
