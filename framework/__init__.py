"""The public API. With the `__all__` of each folder, it is all that a plugin may import."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        # Loaded on first use, so that `--help` does not wait for it.
        if not find_spec(f"{__name__}.{name}"):  # Python also asks here before it imports a submodule
            api = import_module(".api", __name__)
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted(import_module(".api", __name__).__all__)
