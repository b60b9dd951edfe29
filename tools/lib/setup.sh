# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Set-up that the commands in tools/ share. Sourcing it moves to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

# shellcheck disable=SC2034 # the commands use these
{
    # Without dpkg-dev, Meson takes lib64 for the folder of libraries, where Debian's GStreamer does not look.
    build_packages=(dpkg-dev g++ meson ninja-build pkg-config)
    library_packages=(libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev ocl-icd-opencl-dev opencl-clhpp-headers
        libdrm-dev)
    run_packages=(gstreamer1.0-tools gstreamer1.0-plugins-base gstreamer1.0-plugins-good pocl-opencl-icd)
    python_packages=(python3-gi python3-numpy gir1.2-gst-plugins-base-1.0)
    # Most of a build's time goes to parsing opencl.hpp, which this does once a target.
    unity=(-Dunity=on -Dunity_size=1000)
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_installed() {
    [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# Installs those of the named Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. Going on as if it had the equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    # One unreachable source must not stop what the others can give.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# The same for packages that some releases lack. Whatever needs such a package says that it is skipped.
install_packages_that_exist() {
    command -v apt-get >/dev/null || return 0
    local package existing=()
    # A machine that came with all the other packages may never have fetched its lists.
    [[ -n $(apt-get indextargets) ]] || as_root apt-get update -qq || true
    for package; do
        is_installed "$package" || [[ -z $(apt-cache madison "$package") ]] || existing+=("$package")
    done
    install_packages "${existing[@]}"
}

# configure FOLDER [MESON OPTION]...: sets a build folder up, unless it is.
configure() {
    [[ -f $1/build.ninja ]] && return
    local log
    rm -rf "$1"
    log=$(meson setup "$@" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}
