"""Where the app and the models are: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
APP = ROOT / "streamlit_app.py"
MODELS = ROOT / "models"
SHIPPED_MODEL = MODELS / "screening.onnx"
EXAMPLES = MODELS / "examples"
ILLUSTRATIONS = MODELS / "illustrations"
COMPOSITES = MODELS / "composites"
PRINTS = MODELS / "prints"


def cache_folder() -> Path:
    """Where downloads are kept."""
    import platformdirs

    return platformdirs.user_cache_path("rosacea", appauthor=False)
