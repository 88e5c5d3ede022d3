# Fills an empty directory from a snapshot. The files appear only once all have been restored.
# Package restic has the exit codes. Further arguments are flags of "restic restore".
target=$1 directory=$2 snapshot=$3 host=$4 tag=$5 allowed=$6 existing=$7
shift 7
marker=$target/.restic-fill partial=$target/.restic-fill.partial complete=$target/.restic-fill.complete

fail() {
	printf '%s\n' "$2" >&2
	exit "$1"
}

mark() { flush "$target" && echo "filled $tag" >"$marker" && flush "$marker"; }

exists() { [ -e "$1" ] || [ -L "$1" ]; }

publish() {
	for file in "$complete"/* "$complete"/.[!.]* "$complete"/..?*; do
		exists "$file" || continue
		moved=$target/${file##*/}
		! exists "$moved" || fail 22 "the volume has ${file##*/} already, beside a restore that was interrupted"
		# Only a directory that may be written can be moved.
		if [ -d "$file" ] && [ ! -L "$file" ] && [ ! -w "$file" ]; then
			chmod u+w "$file" && mv "$file" "$moved" && chmod u-w "$moved" || exit
		else
			mv "$file" "$moved" || exit
		fi
	done
	mark && rm -r "$complete"
	exit
}

no_snapshot() {
	[ "$allowed" != none ] || fail 20 "there is no snapshot $wanted in $RESTIC_REPOSITORY"
	mark
	exit
}

mkdir -p "$target" || exit
[ -r "$target" ] || fail 1 "this user cannot read the volume"
[ ! -d "$complete" ] || publish
read -r filled 2>/dev/null <"$marker"
[ "$filled" != "filled${tag:+ $tag}" ] || exit 0
for file in "$target"/* "$target"/.[!.]* "$target"/..?*; do
	if exists "$file" && [ "$file" != "$partial" ] && [ "$file" != "$target/lost+found" ]; then
		[ "$existing" = keep ] || fail 22 "the volume is not empty: it has ${file##*/}"
		# The application may remove all its files later, and they must not come back.
		exists "$marker" || mark 2>/dev/null
		exit 0
	fi
done

id=${snapshot#latest} wanted=$snapshot
[ -n "$id" ] || wanted="of host $host${tag:+ with the tag $tag}"
query() { restic "$@" --no-lock ${host:+"--host=$host"} ${tag:+"--tag=$tag"} 2>&1; }

# restic reports a damaged snapshot only in words, and goes on without it.
found=$(query snapshots --json)
case $?:$found in
0:*'"id":"'$id*) ;;
0:*Ignoring*) fail 21 "the repository cannot be read: a snapshot is damaged" ;;
0:*) no_snapshot ;;
10:*) [ "$allowed" != repository ] || no_snapshot; fail 21 "the repository cannot be read: $found" ;;
*) fail 21 "the repository cannot be read: $found" ;;
esac

# The host's newest snapshot may be of something else, such as a dump.
if [ -z "$id" ] && ! query ls "latest:$directory" /.restic-fill >/dev/null; then
	case $found in *"\"$directory\""*) set -- "--path=$directory" "$@" ;; esac
fi
restic unlock --quiet
run restic restore "$snapshot:$directory" "--target=$partial" --quiet --delete --retry-lock=30m \
	${host:+"--host=$host"} ${tag:+"--tag=$tag"} '--exclude=/.restic-fill*' --exclude=/lost+found "$@" || exit
mkdir -p "$partial" && flush "$target" && mv "$partial" "$complete" && publish
