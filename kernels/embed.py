#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes C++ with a KernelFile for each kernel file: embed.py HEADER SOURCE FILE..."""

import re
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent


def words(pattern: str, text: str) -> str:
    return " ".join(sorted(set(re.findall(pattern, text, re.MULTILINE))))


def variable(name: Path) -> str:
    return "const KernelFile " + "_".join(name.with_suffix("").parts[-2:])


def definition(name: Path) -> str:
    text = (FOLDER / name).read_text(encoding="utf-8")
    functions = words(r"^(?:FUNCTION|RARE) [^(]*?(\w+)\(", text)
    types = words(r"^(?:}|typedef .*|constant sampler_t) (\w+)(?:;| =)", text)
    macros = words(r"^#define (\w+)", text)
    return (f'{variable(name)} = {{"{name.stem}",\nR"opencl(#line 1 "{name}"\n{text})opencl",\n'
            f'"{functions} {types}",\n"{macros}"}};\n')


def write(path: Path, preamble: str, body: str) -> None:
    """Leaves an unchanged file alone, so that editing a kernel does not rebuild all that includes the header."""
    text = f"{preamble}\nnamespace gstcl::kernels {{\n{body}}}\n"
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def main(header: str, source: str, *files: str) -> None:
    names = [Path(file).resolve().relative_to(FOLDER) for file in files]
    write(Path(header), '#pragma once\n#include "opencl/kernel_file.hpp"',
          "".join(f"extern {variable(name)};\n" for name in names))
    write(Path(source), f'#include "{Path(header).name}"', "".join(map(definition, names)))


if __name__ == "__main__":
    main(*sys.argv[1:])
