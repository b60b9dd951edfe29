#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes a C++ header with each kernel file as a string: embed.py OUTPUT FILE..."""

import re
import sys
from pathlib import Path


def declaration(name: str, text: str) -> str:
    return f'inline constexpr const char *{name} = R"opencl({text})opencl";\n'


def hiding(source: str) -> str:
    """Directives that leave the kernels' own names free for a user's code that follows them."""
    macros = re.findall(r"^#define (\w+)", source, re.MULTILINE)
    names = re.findall(r"^(?:INLINE|RARE|ROW_FUNCTION) [^(]*?(\w+)\(", source, re.MULTILINE)
    names += re.findall(r"^(?:}|typedef JOIN\(.*\)) (\w+);", source, re.MULTILINE)
    lines = [f"#undef {name}" for name in sorted(set(macros))]
    lines += [f"#define {name} user_{name}" for name in sorted(set(names))]
    return "\n".join(lines) + "\n"


def main(output: str, *files: str) -> None:
    sources = {path: path.read_text(encoding="utf-8") for path in map(Path, files)}
    body = "".join(declaration(path.stem, f'#line 1 "{path.name}"\n{text}') for path, text in sources.items())
    body += declaration("hide_internals", hiding("".join(sources.values())))
    Path(output).write_text(f"#pragma once\nnamespace gstcl::kernels {{\n{body}}}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
