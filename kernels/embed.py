#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes C++ with a KernelFile for each kernel file: embed.py HEADER SOURCE FILE..."""

import re
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
INCLUDE = re.compile(r'^#include "(.*)"$', re.MULTILINE)


def words(pattern: str, text: str) -> str:
    return " ".join(sorted(set(re.findall(pattern, text, re.MULTILINE))))


def identifier(name: Path) -> str:
    return "_".join(name.with_suffix("").parts[-2:])


def variable(name: Path) -> str:
    return "const KernelFile " + identifier(name)


def definition(name: Path) -> str:
    text = (FOLDER / name).read_text(encoding="utf-8")
    includes = ", ".join("&" + identifier(Path(other)) for other in INCLUDE.findall(text))
    functions = words(r"^FUNCTION [^(]*?(\w+)\(", text)
    macros = words(r"^#define (\w+)", text)
    return (f'{variable(name)} = {{"{name.stem}",\nR"opencl(#line 1 "{name}"\n{INCLUDE.sub("", text)})opencl",\n'
            f'{{{includes}}}, "{functions}",\n"{macros}"}};\n')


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
