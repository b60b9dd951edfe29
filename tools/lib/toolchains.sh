# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# The GStreamers and compilers that tools/test needs beside the system's own. They are kept under build-cache.

# What a stage or a test returns when this system lacks its rig.
skip_status=77

declare -A prefixes=(
    [1.20]=${GST_1_20_PREFIX:-$PWD/build-cache/gstreamer-1.20}
    [1.28]=${GST_1_28_PREFIX:-$PWD/build-cache/gstreamer-1.28}
    [gcc]=$PWD/build-cache/gcc
)

# need PROGRAM...: skips the stage unless all are there.
need() {
    local program
    for program; do
        command -v "$program" >/dev/null && continue
        echo "Skipped: this system has no $program."
        return $skip_status
    done
}

# from_conda_forge NAME FILE PACKAGE...: installs the packages into that prefix, unless it has the file.
from_conda_forge() {
    local prefix=${prefixes[$1]} file=$2
    shift 2
    [[ -e $prefix/$file ]] && return
    need micromamba || return
    micromamba create -q -y -p "$prefix" -c conda-forge "$@"
}

install_gstreamer() {
    case $1 in
    1.20) from_conda_forge 1.20 lib/pkgconfig/gstreamer-video-1.0.pc {gstreamer,gst-plugins-base}=1.20 libdrm=2.4.109 ;;
    1.28) from_conda_forge 1.28 lib/pkgconfig/gstreamer-plugins-bad-1.0.pc {gstreamer,gst-plugins-{base,good,bad}}=1.28 ;;
    esac
}

# conda-forge has no V4L2 or KMS elements for 1.20, and GStreamer refuses plugins that are newer than itself. Debian 11's
# are from 1.18. Nothing is installed on this machine: apt works in a folder of its own, with this machine's mirror.
install_guest_plugins_for_1_20() (
    local plugins=${prefixes[1.20]}/lib/gstreamer-1.0 work mirror package
    [[ -f $plugins/libgstmultifile.so ]] && return
    need apt-get || return
    # shellcheck disable=SC2016 # for apt
    mirror=${DEBIAN_11_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)}
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cd "$work" && mkdir -p lists/partial && touch status || return
    echo "deb $mirror bullseye main" >sources.list
    local apt=(apt-get -qq -o "Dir::State=$work" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work"
        -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o "APT::Sandbox::User=$(id -un)")
    if ! { "${apt[@]}" update && "${apt[@]}" download gstreamer1.0-plugins-{good,bad}; }; then
        echo "Skipped: $mirror has no Debian 11. Name a mirror that has in DEBIAN_11_MIRROR."
        return $skip_status
    fi
    for package in *.deb; do
        dpkg-deb -x "$package" root || return
    done
    cp root/usr/lib/*/gstreamer-1.0/libgst{video4linux2,debugutilsbad,kms,bayer,videofilter,multifile}.so "$plugins"
)

# Prints the compiler's path.
newest_gcc() {
    local program
    program=bin/$(uname -m)-conda-linux-gnu-g++
    from_conda_forge gcc "$program" "gxx_impl_linux-$(uname -m | sed s/x86_//)" >&2 && echo "${prefixes[gcc]}/$program"
}
