"""The app's light and dark themes, built on the renderer's palettes."""

from typing import Any

from textual.app import App
from textual.theme import Theme

from study.render.palette import DARK, LIGHT, Palette


def _theme(name: str, palette: Palette, text: str, page: str, surface: str, panel: str) -> Theme:
    return Theme(
        name=name,
        dark=palette is DARK,
        primary=palette.heading,
        secondary=palette.maths,
        accent=palette.code,
        success=palette.good,
        warning=palette.warning,
        error=palette.bad,
        foreground=text,
        background=page,
        surface=surface,
        panel=panel,
        variables={
            "text-muted": palette.muted,
            "scrollbar": panel,
            "scrollbar-hover": palette.muted,
            "scrollbar-active": palette.heading,
            "scrollbar-background": page,
            "scrollbar-background-hover": page,
            "scrollbar-background-active": page,
        },
    )


_BOTH = (
    _theme("dark", DARK, text="#d8dee9", page="#161922", surface="#1e222e", panel="#2c3243"),
    _theme("light", LIGHT, text="#23272f", page="#fbfaf7", surface="#f0eee8", panel="#dddad1"),
)
THEMES = {theme.name: theme for theme in _BOTH}


def palette_of(app: App[Any]) -> Palette:
    return DARK if app.current_theme.dark else LIGHT
