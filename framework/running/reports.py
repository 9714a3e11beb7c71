"""Runs every registered report, and names the plugin if one fails."""

from collections.abc import Callable
from pathlib import Path

from ..messages.errors import Failure, describe
from ..registry.components import Report
from ..registry.executors import Context
from ..results.results import Results


def render_reports(results: Results, context: Context, folder: Path) -> None:
    with_each_report(context, lambda report: report.render(results, folder))


def with_each_report(context: Context, write: Callable[[Report], object]) -> None:
    for name in context.catalog.reports.names():
        report, provider = context.catalog.reports.offer(name)
        context.console.progress(f"Writing the {name} report")
        try:
            write(report)
        except (Failure, OSError):
            raise
        except Exception as error:
            raise Failure(f"The report '{name}' of {provider.label} failed: {describe(error)}") from None
