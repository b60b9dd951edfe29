#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes a C++ header with each kernel file as a string: embed.py OUTPUT FILE..."""

import sys
from pathlib import Path


def declaration(path: Path) -> str:
    text = f'#line 1 "{path.name}"\n' + path.read_text(encoding="utf-8")
    return f'inline constexpr const char *{path.stem} = R"opencl({text})opencl";\n'


def main(output: str, *files: str) -> None:
    body = "".join(declaration(Path(name)) for name in files)
    Path(output).write_text(f"#pragma once\nnamespace gstcl::kernels {{\n{body}}}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
