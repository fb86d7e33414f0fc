#!/bin/sh
# Installs the Debian packages that building and testing need, where they are missing.
set -eu

packages="build-essential llvm-22 llvm-22-dev llvm-22-tools clang-22 lld-22 libpolly-22-dev
          libzstd-dev zlib1g-dev libxml2-dev libffi-dev"

if ! command -v apt-get >/dev/null; then
    echo "setup.sh needs apt-get. Install LLVM 22 with its static libraries, put llvm-config-22" >&2
    echo "on PATH (or set LLVM_SYS_221_PREFIX), and go on with cargo." >&2
    exit 1
fi

missing=""
for package in $packages; do
    status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) || true
    [ "$status" = installed ] || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing$missing" >&2
sudo=""
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq >&2
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
