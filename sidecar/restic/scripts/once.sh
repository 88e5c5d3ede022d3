# Runs a command, unless the marker says that it has succeeded for this request.
marker=$1 request=$2 unlock=$3
shift 3
read -r served 2>/dev/null <"$marker"
[ "$served" != "$request" ] || exit 0
[ "$unlock" = false ] || restic unlock || exit
run "$@" || exit
flush "${marker%/*}"
echo "$request" >"$marker" || exit
flush "$marker"
