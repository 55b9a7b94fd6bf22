"""Frames drawn by the player -> a GIF that slide programs play."""

import base64
import io
from collections.abc import Sequence

from PIL import Image

from mlviz.errors import InputError, refuse_over

MOST_PIXELS = 120e6
SECONDS = 5
LAST_FRAME_MS = 2000


def gif(pictures: Sequence[str]) -> bytes:
    """`pictures` are PNG files in base64. The animation loops, and rests on its last frame."""
    try:
        files = (io.BytesIO(base64.b64decode(picture)) for picture in pictures)
        frames: list[Image.Image] = [Image.open(file, formats=["PNG"]) for file in files]
        pixels = sum(frame.width * frame.height for frame in frames)
        refuse_over(pixels, MOST_PIXELS, "pixels in the animation", "Use a smaller window.")
        # One palette for all frames, from the first, middle and last, so that nothing flickers.
        width, height = frames[0].size
        sample = Image.new("RGB", (width, 3 * height))
        for k, frame in enumerate([frames[0], frames[len(frames) // 2], frames[-1]]):
            sample.paste(frame, (0, k * height))
        palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE)
        for k, frame in enumerate(frames):
            frames[k] = frame.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
    except (OSError, IndexError, Image.DecompressionBombError) as error:
        raise InputError("The animation's frames did not arrive whole. Try again.") from error
    each = min(800, round(100 * SECONDS / len(frames)) * 10)
    durations = [each] * (len(frames) - 1) + [LAST_FRAME_MS]
    file = io.BytesIO()
    frames[0].save(
        file, "GIF", append_images=frames[1:], duration=durations, loop=0, optimize=False
    )
    return file.getvalue()
