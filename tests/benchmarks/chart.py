# SPDX-License-Identifier: LGPL-2.1-or-later
"""The frame times as an SVG bar chart."""

from xml.sax.saxutils import escape

import jobs
from parts import CUDA_PEERS, GL_PEERS
from targets import fastest
from worker import Json

# Each bar is the fastest of its contenders.
SERIES = {
    "gst-opencl, its own pool": (("pool",), "#0b5394"),
    "gst-opencl, foreign memory": (("foreign",), "#5fa8e8"),
    "CUDA elements": (CUDA_PEERS, "#6aa84f"),
    "GL elements": (GL_PEERS, "#8e7cc3"),
    "videoconvertscale": (("videoconvertscale",), "#e69138"),
    "libyuv": (("libyuv",), "#999999"),
}
WIDTH, LEFT, LONGEST_BAR, BAR_HEIGHT, GAP = 860, 270, 520, 13, 10


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def _bar(x: float, y: float, length: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{length:.1f}" height="{BAR_HEIGHT - 2}" fill="{colour}"/>'


def render(results: Json) -> str:
    times = {job.name: {label: ms for label, (names, _) in SERIES.items() if (ms := fastest(results["speed"], job, names))}
             for job in jobs.GENERAL if job.name in results["speed"]}
    shapes = [_text(10, 22, f"Milliseconds a frame on {results['setup']['device']}", 'font-size="15"'),
              _text(10, 40, "Host memory in and out, with each peer in its fastest arrangement. Shorter is faster; each job has its own scale.")]
    x, y = 10, 52
    for label, (_, colour) in SERIES.items():
        if any(label in row for row in times.values()):
            shapes += [_bar(x, y, BAR_HEIGHT, colour), _text(x + 18, y + 10, label)]
            x += 34 + 6 * len(label)
    y += 3 * GAP
    for job, row in times.items():
        shapes.append(_text(LEFT - 8, y + len(row) * BAR_HEIGHT / 2 + 3, job, 'text-anchor="end"'))
        for name, ms in row.items():
            length = LONGEST_BAR * ms / max(row.values())
            shapes += [_bar(LEFT, y, length, SERIES[name][1]), _text(LEFT + length + 5, y + 10, f"{ms:.3g}")]
            y += BAR_HEIGHT
        y += GAP
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])
