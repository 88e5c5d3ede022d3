# run passes the kubelet's signal on, so that restic removes its lock.
run() {
	"$@" &
	trap 'kill $!; wait $!; exit 143' TERM
	wait $!
}

# flush keeps a marker from outliving a power cut that the files before it do not.
flush() { sync -f "$1" 2>/dev/null || :; }
