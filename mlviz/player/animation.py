"""Frames drawn by the player -> a GIF that slide programs play, one piece at a time.

A GIF is its head, a block for each frame, and END. static/exporting.js joins them.
"""

import io
import struct

import numpy as np
from PIL import GifImagePlugin, Image

from mlviz.errors import InputError
from mlviz.words import say

END = b";"
MOST_PIXELS = 4_000_000  # in one frame
PAPER = 0  # its place in the palette
UNCHANGED = 255  # the place in the palette that is clear

_PALETTE = slice(13, 13 + 3 * UNCHANGED)
_LOOP = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


def head(sample: bytes) -> bytes:
    """Return the start of a GIF: its size and its one palette, so that nothing flickers.

    `sample` is a PNG of a frame's size with the colours of several, and paper in its first pixel.
    """
    picture = _opened(sample).convert("RGB")
    colors = picture.tobytes()[:3]
    # Half for the wide, soft shadings and half for the small, strong marks.
    for method in (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE):
        colors += bytes(picture.quantize(UNCHANGED // 2, method).getpalette() or [])
    colors = colors.ljust(3 * 256, b"\0")
    return b"GIF89a" + struct.pack("<HHBBB", *picture.size, 0xF7, PAPER, 0) + colors + _LOOP


def block(head: bytes, frame: bytes, milliseconds: int) -> bytes:
    """Turn a PNG into a frame of the GIF. Where it is clear, the frame before stays."""
    picture = _opened(frame).convert("RGBA")
    colors = head[_PALETTE]
    if len(colors) < 3 * UNCHANGED or head[6:10] != struct.pack("<HH", *picture.size):
        raise _broken()
    palette = Image.new("P", (1, 1))
    palette.putpalette(colors)
    places = np.array(picture.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE))
    pixels = np.asarray(picture).view("<u4")[..., 0]
    # Pillow finds only a near colour, which on a slide would show as a tinted rectangle.
    places[pixels == int.from_bytes(colors[:3] + b"\xff", "little")] = PAPER
    places[pixels < 2**24] = UNCHANGED
    options = {"duration": milliseconds, "transparency": UNCHANGED, "disposal": 1}
    return b"".join(GifImagePlugin.getdata(Image.fromarray(places), (0, 0), **options))


def _opened(png: bytes) -> Image.Image:
    try:
        picture = Image.open(io.BytesIO(png), formats=["PNG"])
        if picture.width * picture.height > MOST_PIXELS or max(picture.size) >= 2**16:
            raise InputError(say("A frame of the animation is too large."))
        picture.load()
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise _broken() from error
    return picture


def _broken() -> InputError:
    return InputError(say("The animation's frames did not arrive whole. Try again."))
