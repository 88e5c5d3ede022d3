# Fills a new volume from a snapshot. The files appear only once all have been restored.
# Package restic has the exit codes. Further arguments are flags of "restic restore".
target=$1 directory=$2 snapshot=$3 host=$4 tag=$5 allowed=$6 existing=$7
shift 7
marker=$target/.restic-fill partial=$target/.restic-fill.partial complete=$target/.restic-fill.complete
# The storage makes these by itself.
storage='lost+found .snapshot .snap .zfs'

fail() {
	printf '%s\n' "$2" >&2
	exit "$1"
}

exists() { [ -e "$1" ] || [ -L "$1" ]; }

# is_own holds for a name that says nothing of the application.
is_own() {
	for own in $storage .restic-fill.partial; do [ "$1" != "$own" ] || return 0; done
	return 1
}

# is_empty holds for a tree of directories without files, such as the kubelet makes for a subPath.
is_empty() {
	[ -d "$1" ] && [ ! -L "$1" ] && [ -r "$1" ] || return
	for entry in "$1"/* "$1"/.[!.]* "$1"/..?*; do ! exists "$entry" || is_empty "$entry" || return; done
}

mark() { flush "$target" && echo "filled $tag" >"$marker" && flush "$marker"; }

publish() {
	for file in "$complete"/* "$complete"/.[!.]* "$complete"/..?*; do
		exists "$file" || continue
		moved=$target/${file##*/}
		! is_empty "$moved" || rm -r "$moved" || exit
		! exists "$moved" || fail 22 "the volume has ${file##*/} already, beside a restore that was interrupted"
		# Only a directory that may be written can be moved.
		if [ -d "$file" ] && [ ! -L "$file" ] && [ ! -w "$file" ]; then
			chmod u+w "$file" && mv "$file" "$moved" && chmod u-w "$moved" || exit
		else
			mv "$file" "$moved" || exit
		fi
	done
	# A migration carries a volume that is still to be filled as it is.
	if [ "$content" != none ]; then mark || exit; fi
	rm -r "$complete"
	exit
}

no_snapshot() {
	case $allowed in none | unfilled) fail 20 "there is no snapshot $1 in $RESTIC_REPOSITORY" ;; esac
	rm -rf "$partial" && mark
	exit
}

mkdir -p "$target" || exit
[ -r "$target" ] || fail 1 "this user cannot read the volume"
content=files
[ ! -d "$complete" ] || publish
read -r filled 2>/dev/null <"$marker"
[ "$filled" != "filled${tag:+ $tag}" ] || exit 0
for file in "$target"/* "$target"/.[!.]* "$target"/..?*; do
	if exists "$file" && ! is_own "${file##*/}" && ! is_empty "$file"; then
		[ "$existing" = keep ] || fail 22 "the volume is not empty: it has ${file##*/}"
		echo "the volume is not new, and stays as it is: it has ${file##*/}"
		# The application may remove all its files later, and they must not come back.
		exists "$marker" || mark 2>/dev/null
		exit 0
	fi
done

id=${snapshot#latest} wanted=$snapshot
[ -n "$id" ] || wanted="of host $host${tag:+ with the tag $tag}"
found=$(restic snapshots --json --no-lock ${host:+"--host=$host"} ${tag:+"--tag=$tag"} 2>&1)
case $? in
0) ;;
10) [ "$allowed" != repository ] || no_snapshot; fail 21 "the repository cannot be read: $found" ;;
*) fail 21 "the repository cannot be read: $found" ;;
esac
case $found in *'"id":"'$id*) is_listed=true ;; *) is_listed=false ;; esac
# restic reports a damaged snapshot only in words, and goes on without it. It may be the one that is wanted.
if [ -z "$id" ] || ! $is_listed; then
	case $found in *'Ignoring "'*) fail 21 "the repository cannot be read: a snapshot is damaged" ;; esac
fi
$is_listed || no_snapshot "$wanted"

# content_of reads a long listing. An error counts as a file, so that the restore reports it.
content_of() {
	while IFS= read -r line; do
		name=${line#* /}
		case $line in
		d?????????\ *) ;;
		*'path '*': not found') echo absent; return ;;
		*) is_own "${name%%/*}" || { echo files; return; } ;;
		esac
	done
	echo none
}

# The newest snapshot may be of a dump, or of this volume since it was lost. restic lists the newest last.
candidates=$id has_directory=false
if [ -z "$id" ]; then
	set -f
	IFS=,
	for field in $found; do
		case $field in '"id":"'*) field=${field%'"'}; candidates="${field##*'"'} $candidates" ;; esac
	done
	unset IFS
	set +f
fi
for candidate in $candidates; do
	content=$({ restic ls --no-lock --quiet --long "$candidate:$directory" 2>&1 || echo failed; } 2>/dev/null | content_of)
	[ "$content" = absent ] || has_directory=true
	[ "$content" != files ] || break
done
$has_directory || fail 1 "no snapshot $wanted has the directory $directory"
[ "$content" = files ] || [ "$allowed" = unfilled ] || no_snapshot "$wanted that has files"

for name in $storage .restic-fill .restic-fill.partial; do set -- "--exclude=/$name" "$@"; done
mkdir -p "$partial" && chmod -R u+rwX "$partial" || exit
restic unlock --quiet
run restic restore "$candidate:$directory" "--target=$partial" --quiet --sparse --delete --retry-lock=30m "$@" || exit
# The snapshot may be of a volume on which the last moves were interrupted.
for file in "$partial"/.restic-fill.complete/* "$partial"/.restic-fill.complete/.[!.]* "$partial"/.restic-fill.complete/..?*; do
	! exists "$file" || mv "$file" "$partial" || exit
done
rm -rf "$partial/.restic-fill.complete"
flush "$target" && mv "$partial" "$complete" && publish
