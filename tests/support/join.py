#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Usage: join.py SOURCE...

Prints one source that holds several gst-check programs, since most of the time that each takes to compile goes to the
same headers. NAME.cpp is in the namespace NAME_tests, with its main(), which joined_main.cpp calls.
"""

import re
import sys
from pathlib import Path

sources = [Path(name).resolve() for name in sys.argv[1:]]

# Headers must be read outside the namespaces, so each source's opening lines come first by themselves.
for source in sources:
    print(re.split(r"^(?:using )?namespace\b", source.read_text(encoding="utf-8"), maxsplit=1, flags=re.MULTILINE)[0])
for source in sources:
    print(f'namespace {source.stem}_tests {{\n#include "{source.parent.name}/{source.name}"\n}}')
