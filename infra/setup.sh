#!/usr/bin/env bash
# Installs what Trawl needs and this machine lacks, or prints the command that would.
#
#   infra/setup.sh [postgres] [redis] [mariadb] [cc] [browser] [bench] [documents]      (with no argument: postgres redis)
#
# It uses the system's package manager where it can become root, and otherwise micromamba, which
# installs from conda-forge into the user's data folder.
set -euo pipefail

oldest_postgres=14
oldest_node=20
user_servers=${XDG_DATA_HOME:-${HOME:-}/.local/share}/trawl-servers
bench_packages=(nginx-light python3.11-doc postgresql-doc-15 debian-handbook openjdk-17-doc)
document_packages=(poppler-utils libreoffice-writer libreoffice-calc libreoffice-impress)

have() { command -v "$1" >/dev/null 2>&1; }

# Looks where localstack/servers/findpostgres.go does.
have_postgres() {
	local program major programs
	if [ -n "${TRAWL_POSTGRES_BIN:-}" ]; then
		return 0 # The user's choice stands, and trawl explains a bad one.
	fi
	programs=("$(command -v postgres || true)" /usr/lib/postgresql/*/bin/postgres /usr/pgsql-*/bin/postgres
		/usr/lib/postgresql[0-9]*/bin/postgres /usr/libexec/postgresql[0-9]*/postgres
		{/opt/homebrew,/usr/local,/home/linuxbrew/.linuxbrew}/opt/postgresql*/bin/postgres
		/Applications/Postgres.app/Contents/Versions/*/bin/postgres /usr/local/pgsql/bin/postgres
		"${CONDA_PREFIX:-}/bin/postgres" "$user_servers/postgres/bin/postgres")
	for program in "${programs[@]}"; do
		[ -x "$program" ] || continue
		major=$("$program" --version | sed -E 's/.*\(PostgreSQL\) ([0-9]+).*/\1/') || continue
		[ "$major" -ge "$oldest_postgres" ] && return 0
	done
	return 1
}

have_redis() { have redis-server || have valkey-server || [ -x "$user_servers/redis/bin/redis-server" ]; }

# Looks where localstack/test/servertest/mariadbtest does.
have_mariadb() { have mariadbd || [ -x /usr/sbin/mariadbd ] || [ -x /usr/libexec/mariadbd ]; }

# Looks where fleet/internal/install/find.go does.
have_chromium() {
	local program
	[ -n "${BROWSER_PATH:-}" ] && return 0
	for program in chromium-headless-shell chrome-headless-shell chromium chromium-browser google-chrome google-chrome-stable \
		/Applications/Chromium.app/Contents/MacOS/Chromium "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
		{"${XDG_CACHE_HOME:-${HOME:-}/.cache}","${HOME:-}/Library/Caches"}/ms-playwright/chromium_headless_shell-*/*/chrome-headless-shell; do
		have "$program" && return 0
	done
	return 1
}

# The race detector needs a C compiler, and the C library's headers.
have_cc() { echo '#include <stdlib.h>' | $(go env CC) -E - >/dev/null 2>&1; }

have_node() { have node && have npm && [ "$(node -p 'parseInt(process.versions.node)')" -ge "$oldest_node" ]; }

# as_root COMMAND...: sudo may ask for a password only when someone is there to type it.
as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif ! have sudo; then
		return 1
	elif [ -t 0 ]; then
		sudo "$@"
	else
		sudo -n "$@" 2>/dev/null
	fi
}

apt_install() {
	as_root apt-get update -qq || true # One broken source should not stop an install from the others.
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		-o DPkg::Lock::Timeout=120 "$@"
}

# ensure NAME APT DNF BREW CONDA: the server, and its package under each manager. CONDA may be empty.
ensure() {
	local name=$1 apt=$2 dnf=$3 brew=$4 conda=$5 advice
	"have_$name" && return 0
	echo "Installing $name." >&2
	if have apt-get; then
		advice="sudo apt-get install $apt"
		apt_install "$apt" || true
	elif have dnf; then
		advice="sudo dnf install $dnf"
		as_root dnf install -y -q "$dnf" || true
	elif have brew; then
		advice="brew install $brew"
		brew install "$brew" || true
	elif [ -z "$conda" ]; then
		advice="your system's package manager"
	else
		advice="micromamba create -p '$user_servers/$name' -c conda-forge $conda"
	fi
	"have_$name" && return 0
	# Root's Postgres runs as another user, who could not reach a copy in root's home.
	if [ -n "$conda" ] && have micromamba && [ "$(id -u)" != 0 ]; then
		micromamba create -qy -p "$user_servers/$name" -c conda-forge "$conda" || true
	fi
	"have_$name" && return 0
	printf 'Could not install %s. Install it with\n  %s\n' "$name" "$advice" >&2
	return 1
}

# What the system cannot provide, `trawl install-browser` downloads, so neither lack is an error.
ensure_browser() {
	local offered
	if ! have_chromium; then
		echo "Installing Chromium." >&2
		if have apt-get; then
			apt_install chromium-headless-shell || true
		elif have dnf; then
			as_root dnf install -y -q chromium || true
		fi
	fi
	if [ -z "${PLAYWRIGHT_NODEJS_PATH:-}" ] && ! have node; then
		echo "Installing Node.js." >&2
		if have apt-get; then
			as_root apt-get update -qq || true
			offered=$(apt-cache policy nodejs | sed -nE 's/ *Candidate: ([0-9]+).*/\1/p')
			[ "${offered:-0}" -lt "$oldest_node" ] || apt_install nodejs npm || true
		elif have dnf; then
			as_root dnf install -y -q nodejs npm || true
		elif have brew; then
			brew install node || true
		fi
	fi
	have_chromium || echo "This system gave no Chromium; 'trawl install-browser' will download one." >&2
	have_node || echo "This system has no Node.js $oldest_node with npm; 'trawl install-browser' will download one." >&2
}

# ensure_debian PACKAGE...: for measurements, whose figures hold for these very packages.
ensure_debian() {
	local package missing=()
	if ! have dpkg-query; then
		echo "This needs Debian 12's packages: $*" >&2
		return 1
	fi
	for package in "$@"; do
		if [ "$package" = nginx-light ] && { have nginx || [ -x /usr/sbin/nginx ]; }; then
			continue
		fi
		[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
	done
	[ ${#missing[@]} = 0 ] && return 0
	echo "Installing ${missing[*]}." >&2
	apt_install "${missing[@]}" && return 0
	printf 'Could not install the packages. On Debian 12, install them with\n  sudo apt-get install %s\n' "${missing[*]}" >&2
	return 1
}

[ $# -gt 0 ] || set -- postgres redis
for wanted in "$@"; do
	case $wanted in
	postgres) ensure postgres postgresql postgresql-server postgresql@17 postgresql ;;
	redis) ensure redis redis-server redis redis redis-server ;;
	mariadb) ensure mariadb mariadb-server-core mariadb-server mariadb "" ;;
	cc) ensure cc build-essential gcc gcc "" ;;
	browser) ensure_browser ;;
	bench) ensure_debian "${bench_packages[@]}" ;;
	documents)
		read -ra manuals <<<"${PDF_PACKAGES:-}"
		ensure_debian "${document_packages[@]}" "${manuals[@]}"
		;;
	*)
		echo "usage: $0 [postgres] [redis] [mariadb] [cc] [browser] [bench] [documents]" >&2
		exit 2
		;;
	esac
done
