#!/usr/bin/env bash
# Times a new user's first `make run`, at an earlier commit and in this tree. Each has a copy of its
# sources and empty caches, so the time includes fetching modules, compiling, and crawling the demo site.
#
#   infra/bench-build.sh COMMIT
set -euo pipefail
cd "$(dirname "$0")/.."

base=$(git rev-parse --quiet --verify --short "${1:-}^{commit}") || { echo "\"${1:-}\" is not a commit of this repository." >&2; exit 2; }

work=$(mktemp -d)
trap 'chmod -R u+w "$work" && rm -rf "$work"' EXIT # the module cache is read-only
chmod 755 "$work"                                  # root's Postgres runs as another user

# This Makefile's settings must not reach the earlier one, nor the caller's either of them.
unset GOFLAGS GOGC GOMEMLIMIT MAKEFLAGS MAKELEVEL URL

# The tree has its changes and its new files, and lacks what git ignores.
archive_tree() {
	git ls-files -z --cached --others --exclude-standard | while IFS= read -rd '' file; do
		[ ! -e "$file" ] || printf '%s\0' "$file"
	done | tar --null -T - -cf -
}

# first_run NAME unpacks sources from its input, and prints: seconds, user and system CPU seconds, bytes.
first_run() {
	local dir=$work/$1 TIMEFORMAT='%R %U %S' LC_NUMERIC=C
	mkdir -p "$dir/src" && tar -xf - -C "$dir/src"
	echo "Running make run in $1." >&2
	if ! { time GOCACHE="$dir/build" GOMODCACHE="$dir/modules" XDG_CACHE_HOME="$dir/cache" DATA="$dir/data" \
		make -C "$dir/src" run </dev/null >"$dir/log" 2>&1; } 2>"$dir/time"; then
		tail -n 40 "$dir/log" >&2
		echo "make run failed in $1." >&2
		return 1
	fi
	echo "$(<"$dir/time") $(wc -c <"$dir/src/bin/trawl")"
}

before=$(git archive "$base" | first_run "$base")
after=$(archive_tree | first_run tree)

printf '%s\n' "$base $before" "tree $after" | awk '
	BEGIN { printf "%-12s %9s %9s %9s\n", "", "seconds", "CPU s", "MB" }
	{ wall[NR] = $2; cpu[NR] = $3 + $4; size[NR] = $5 / 1e6; printf "%-12s %9.1f %9.1f %9.1f\n", $1, wall[NR], cpu[NR], size[NR] }
	END { printf "%-12s %9.2f %9.2f %9.2f\n", "ratio", wall[2] / wall[1], cpu[2] / cpu[1], size[2] / size[1] }'
