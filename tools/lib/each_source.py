#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Usage: each_source.py BUILD-FOLDER COMPILER [ARGUMENT]...

Checks each source of a Meson build by itself with that GCC, for its errors and warnings.

Most of that time would go to a few large headers, so those are precompiled. That must hide no missing include. So a file
gets only one that its first include brings in anyway, and a header that is no source's first is checked by itself.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The largest come first.
LARGE_HEADERS = [ROOT / name for name in [
    "gst/ports/session.hpp", "gst/opencl/device.hpp", "gst/opencl/api.hpp", "gst/image/pixel_format.hpp",
    "tests/check/expect.hpp", "tests/drivers/rig.hpp", "tests/support/harness.hpp"]]
FEWEST_USERS = 4

Flags = tuple[str, ...]


@functools.cache
def includes_of(file: Path) -> list[Path]:
    """The project's own headers, in their order."""
    found = []
    for name in re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE):
        places = [folder / name for folder in [file.parent, ROOT / "gst", ROOT / "tests"]]
        found += [place.resolve() for place in places if place.exists()][:1]
    return found


@functools.cache
def reached_from(file: Path) -> frozenset[Path]:
    return frozenset({file}.union(*map(reached_from, includes_of(file))))


def files_to_check(build: Path) -> list[tuple[Path, Path, Flags]]:
    """Gives each file with what it reads first, and its flags."""
    files = []
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = (build / entry["file"]).resolve()
        flags = shlex.split(re.sub(r"^(ccache )?\S+| -MD .*", "", entry["command"]))
        # These need a header of Clang's, which compiles each of them by itself anyway.
        if source.is_relative_to(ROOT / "tests/fuzz"):
            continue
        files.append((source, next(iter(includes_of(source)), source), tuple(flags)))
    firsts = {first for _, first, _ in files}
    headers = {header: flags for source, _, flags in files for header in reached_from(source) - firsts - {source}}
    return files + [(header, header, flags) for header, flags in sorted(headers.items())]


def main(build: Path, compiler: list[str], scratch: Path) -> bool:
    def compiles(*arguments: str | Path) -> bool:
        return subprocess.run([*compiler, *arguments], cwd=build).returncode == 0

    def including(header: Path) -> Path:
        """GCC warns of #pragma once in the file that it is given."""
        handle, name = tempfile.mkstemp(".hpp", dir=scratch)
        with open(handle, "w", encoding="utf-8") as wrapper:
            print(f'#include "{header}"', file=wrapper)
        return Path(name)

    # A precompiled header serves only the flags that it was made with, apart from the folders of headers.
    groups: dict[tuple[Path | None, Flags], list[tuple[Path, Flags]]] = defaultdict(list)
    for file, first, flags in files_to_check(build):
        large = next((header for header in LARGE_HEADERS if header in reached_from(first)), None)
        groups[large, tuple(flag for flag in flags if not flag.startswith(("-I", "-isystem")))].append((file, flags))

    def precompile(large: Path | None, members: list[tuple[Path, Flags]]) -> list[str | Path]:
        """Gives the flags that use the result. If there is none, the members report the reason."""
        if not large or len(members) < FEWEST_USERS:
            return []
        wrapper = including(large)
        return ["-include", wrapper] if compiles(*members[0][1], wrapper, "-o", f"{wrapper}.gch") else []

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        precompiled = pool.map(precompile, [large for large, _ in groups], groups.values())
        checks = [pool.submit(compiles, *flags, *more, "-fsyntax-only", "-xc++",
                              file if file.suffix == ".cpp" else including(file))
                  for more, members in zip(precompiled, groups.values()) for file, flags in members]
    return all(check.result() for check in checks)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(not main(Path(sys.argv[1]).resolve(), sys.argv[2:], Path(temporary)))
