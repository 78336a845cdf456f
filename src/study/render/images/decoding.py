"""Reads an image file of a usual kind, within a limit."""

import warnings
from pathlib import Path
from typing import IO

from PIL import Image, ImageOps

MAX_PIXELS = 50_000_000
# Pillow knows more, and starts another program for some, such as EPS.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "ICO", "TIFF", "AVIF")


def decoded(file: Path | IO[bytes]) -> Image.Image | None:
    """The image, upright and in RGB. Transparent parts become white, as most figures assume."""
    Image.init()
    formats = [name for name in _FORMATS if name in Image.OPEN]
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=formats) as stored:
            if stored.width * stored.height > MAX_PIXELS:
                return None
            image = ImageOps.exif_transpose(stored).convert("RGBA")
    except Exception:  # Pillow's decoders raise errors of many kinds for a damaged file.
        return None
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
