"""The process in which the library's `run` does its work. Its request and its answer are pickled."""

import os
import pickle
import signal
import sys
from pathlib import Path
from typing import Any

from ..messages.errors import Failure, UsageError, suggest
from ..registry.catalog import Catalog
from ..registry.executors import Context
from ..registry.lookup import find_site
from ..registry.options import checked_options, option_fields
from ..settings.checks import with_changes
from ..settings.site import Site
from ..settings.toml import LISTS
from .pipeline import Pipeline

_OF_THE_RUN = ("executor", "accept_losses", "pseudonyms")


class _Quiet:
    """What a run would say is in its results."""

    def say(self, text: str) -> None: ...

    def progress(self, text: str) -> None: ...

    def show(self, text: str) -> None: ...


def _run(given: str | Site, out: str | None, settings: dict[str, Any]) -> Path:
    catalog = Catalog.installed()
    site, reference = (given, given.name) if isinstance(given, Site) else find_site(given, catalog)
    source = catalog.sources[str(settings.get("source") or site.source)]
    executor = catalog.executors[str(settings.get("executor") or "local")]
    kinds = (Site.__struct_fields__, option_fields(source), option_fields(executor), _OF_THE_RUN, ("store",))
    known = [name for names in kinds for name in names]
    for name in (name for name in settings if name not in known):
        raise UsageError(f"There is no setting '{name}'. {suggest(name, known)}")
    given_ones: dict[str, Any] = {
        name: os.fspath(value) if isinstance(value, Path) else value for name, value in settings.items()
    }
    of_site, of_source, of_executor, of_run, of_store = (
        {name: value for name, value in given_ones.items() if name in names and value is not None} for names in kinds
    )
    of_site |= {name: [value] for name, value in of_site.items() if name in LISTS and isinstance(value, str)}
    context = Context(catalog, _Quiet(), checked_options(of_executor, option_fields(executor), "executor"))
    site = with_changes(site, **of_site)
    site = with_changes(site, sources=site.sources_with(source.name, of_source))
    folder = Path(out).expanduser() if out else None
    pipeline = Pipeline(site, reference, context, folder, of_store.get("store"))
    pipeline.check_template()
    with pipeline.out.locked():
        pipeline.run(**of_run)
    return pipeline.out.path.absolute()


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)  # a plugin may print
        try:
            pickle.dump(_run(*pickle.load(sys.stdin.buffer)), answer)
        except (Failure, OSError) as error:
            pickle.dump(error, answer)
        except KeyboardInterrupt:
            sys.exit(1)


if __name__ == "__main__":
    main()
