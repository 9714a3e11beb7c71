"""TechCrunch as it was in 2009 and 2010. Today's site has no such comments, so it has no seeds."""

from crawl_and_count import Site, hookimpl


@hookimpl
def register_sites() -> list[Site]:
    return [
        Site(
            name="techcrunch",
            title="TechCrunch, 2009-10",
            description="For archives of TechCrunch from 2009-10: `import` one, then count",
        )
    ]
