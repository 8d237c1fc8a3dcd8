"""The look that all pictures share. Importing this loads matplotlib."""

from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

INK = "#1f2933"
ACCENT = "#2f6f9f"
MUTED = "#b8c4ce"
WARNING = "#c8553d"


def _japanese_font() -> str:
    # Found, not imported: the package's import would load pyplot and restyle it.
    package = find_spec("matplotlib_fontja")
    assert package is not None
    assert package.origin is not None
    path = next(Path(package.origin).parent.glob("fonts/*.ttf"))
    font_manager.fontManager.addfont(path)
    return font_manager.FontProperties(fname=path).get_name()


matplotlib.rcParams.update(
    {
        "font.family": ["DejaVu Sans", _japanese_font()],
        "font.size": 11,
        "text.color": INK,
        "text.parse_math": False,  # A dollar sign in an author's text stays a dollar sign.
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
)


def new_figure(width: float = 6.4, height: float = 4.0) -> Figure:
    return Figure(figsize=(width, height), dpi=150, layout="constrained")


def png(figure: Figure) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()
