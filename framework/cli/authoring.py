"""The commands for writing a site plugin."""

from typing import Annotated

import typer

from ..messages.errors import UsageError
from .options import Crawling, Extract, Places, SiteArgument
from .terminal import Terminal, one_line


def new(
    terminal: Terminal,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file will be sites/NAME.toml.")],
    url: Annotated[str, typer.Argument(metavar="URL", help="Where to start.")],
    crawling: Crawling,
    command_line: typer.Context,
) -> None:
    """Look at a few pages of a site, and write a site file for it."""
    from ..registry import lookup
    from ..running import draft
    from ..settings.checks import with_changes
    from . import preview, setup

    if "://" in name:
        raise UsageError(f"The name comes first: crawl-and-count new {url} {name}")
    context = setup.make_context(terminal)
    site = setup.with_options(with_changes(lookup.site_at(url), name=name), crawling)
    path = lookup.LOCAL_FOLDER / f"{name}.toml"
    if name in getattr(command_line.find_root().command, "commands", ()):
        raise UsageError(f"'{name}' is a command. Choose another name.")
    if path.exists():
        raise UsageError(f"{path} exists already. Edit it, or choose another name.")
    pages = preview.fetch(with_changes(site, max_pages=crawling.max_pages or draft.SAMPLED_PAGES), context)
    text, findings = draft.draft_site_file(site, pages, context.catalog)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    for finding in findings:
        terminal.show(finding)
    if site.auth or site.cookies or site.headers or site.proxy:
        terminal.show("Passwords, cookies, headers and the proxy are not saved. The file shows how to add them.")
    terminal.show(f"Wrote {path}. Next: crawl-and-count {name}")


def try_extractors(
    terminal: Terminal,
    site: SiteArgument,
    places: Places,
    crawling: Crawling,
    targets: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE or URL]...", help="Default: a sample of the stored pages.")
    ] = None,
    extract: Extract = None,
) -> int:
    """Show what a site's extractors find on a few pages."""
    from . import outcome, preview, setup

    pipeline = setup.make_pipeline(site, setup.make_context(terminal), places, crawling, extract)
    pages = [preview.page_at(target, pipeline) for target in targets] if targets else preview.sample(pipeline)
    return 0 if preview.show(pages, pipeline, terminal) else outcome.PARTIAL


def list_plugins(terminal: Terminal) -> None:
    """Show what is installed, and from where."""
    from ..registry.lookup import local_site_files
    from . import setup

    catalog = setup.make_context(terminal).catalog
    for registry in catalog.registries:
        rows = [(thing.name, getattr(thing, "description", ""), provider.label) for thing, provider in registry]
        if registry is catalog.sites:
            local = local_site_files().items()
            rows += [(name, "", f"./{path}") for name, path in local if name not in registry or path.suffix != ".py"]
        terminal.show(f"{registry.kind.capitalize()}s")
        for name, description, source in rows:
            terminal.show(f"  {name:<16} {one_line(description):<66} {source}")
