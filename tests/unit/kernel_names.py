#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks that a reader of any kernel file finds each name in that file, or in one that it includes."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "kernels"
# These stand alone, or go before a user's code.
UNJOINED = {"probe.cl", "user/pixels.cl", "user/pixel_stubs.cl"}


def find(pattern, text):
    return set(re.findall(pattern, text, re.MULTILINE))


class KernelFile:
    def __init__(self, path):
        self.name = str(path.relative_to(KERNELS))
        text = re.sub(r"//.*", "", path.read_text(encoding="utf-8"))
        self.includes = find(r'^#include "(.*)"', text)
        text = re.sub(r"^#include .*", "", text, flags=re.MULTILINE)
        self.from_host = find(r"^PARAMETER\(.*, (\w+)\)", text) | find(r"^CONSTANT\((\w+)", text)
        self.from_host |= {side + name for side in ("SRC_", "DST_") for name in find(r"^FORMAT_CONSTANT\((\w+)", text)}
        self.prototypes = find(r"^FUNCTION \w+ (\w+)\([^{;]*\);", text)
        enumerators = find(r"\w+", " ".join(find(r"^enum {(.*)}", text)))
        self.declared = self.from_host | enumerators | find(r"^#define (\w+)", text)
        self.declared |= find(r"^(?:FUNCTION|RARE) [^(]*?(\w+)\(", text) | find(r"^(?:}|typedef .*) (\w+);", text)
        text = re.sub(r"^FORMAT_CONSTANT\(.*", "", text, flags=re.MULTILINE)
        # Variables, and the parameters of functions and macros.
        own = find(r"\b(?!return|else)\w+ \**(\w+)(?= =|[,;)\[])", text) | find(r", (\w+) =", text)
        own |= find(r"\w+", " ".join(find(r"^#define \w+\((.*?)\)", text)))
        self.used = find(r"(?<![.\w])[A-Za-z_]\w*", text) - {name for name in own if name.islower()}


def read_files():
    files = (KernelFile(path) for path in sorted(KERNELS.rglob("*.cl")))
    return {file.name: file for file in files if file.name not in UNJOINED}


def names_from_host():
    code = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "gst").rglob("*.cpp"))
    return find(r'(?<!listing)(?<!listing_)\.(?:define|value|slot_value)\("(\w+)"', code) | find(r'\.memory\("[^"]*", "(\w+)"', code)


def main():
    files = read_files()
    declared = set().union(*(file.declared for file in files.values()))
    faults = [f"no kernel file declares {name}, which the host gives" for name in sorted(names_from_host() - declared)]
    for file in files.values():
        visible = file.declared.union(*(files[other].declared for other in file.includes))
        faults += [f"{file.name} uses {name}, and includes no file that declares it"
                   for name in sorted((file.used & declared) - visible)]
    print("\n".join(faults) or f"{len(files)} files and {len(declared)} names are in order")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
