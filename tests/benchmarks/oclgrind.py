# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reads what `oclgrind --inst-counts` prints."""

import re
from collections.abc import Iterable

from worker import Json

COUNT = re.compile(r"\s*([\d,]+) - (.*)")
ACCESS = re.compile(r"(load|store) (?:global|constant) \(([\d,]+) bytes\)")
# vloadn and vstoren are calls, whose mangled names end in the pointer's address space and element type.
VECTOR_ACCESS = re.compile(r"call _Z\d+v(load|store)(_half)?(\d*)\w*PU3AS[12]K?(Dh|\w)\(")
ELEMENT_SIZES = {"c": 1, "h": 1, "s": 2, "t": 2, "Dh": 2, "i": 4, "j": 4, "f": 4, "l": 8, "m": 8}


def _number(text: str) -> int:
    return int(text.replace(",", ""))


def totals(lines: Iterable[str]) -> Json:
    """Instructions, and the accesses and bytes of global and constant memory. A vector operation counts once."""
    sums = dict.fromkeys(("instructions", "loads", "load_bytes", "stores", "store_bytes"), 0)
    for line in lines:
        if not (counted := COUNT.match(line)):
            continue
        count, instruction = _number(counted[1]), counted[2]
        sums["instructions"] += count
        if access := ACCESS.match(instruction):
            size = _number(access[2])
        elif access := VECTOR_ACCESS.match(instruction):
            size = count * int(access[3] or 1) * ELEMENT_SIZES[access[4]]
        else:
            continue
        sums[f"{access[1]}s"] += count
        sums[f"{access[1]}_bytes"] += size
    return sums
