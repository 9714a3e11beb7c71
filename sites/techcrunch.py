"""TechCrunch as it was in 2009. Today's site has no such comments, so it is read from the Wayback Machine."""

from crawl_and_count import Site, hookimpl


@hookimpl
def register_sites() -> list[Site]:
    return [
        Site(
            name="techcrunch",
            title="TechCrunch, 2009",
            description="The posts of 2009, from the Wayback Machine or from archives that you import",
            seeds=["http://www.techcrunch.com/2009/"],
            filters=["-*/feed", "-*/feed/*", "-*/trackback*"],
            source="wayback",
            # In 2011 its comments went to Facebook's script.
            sources={"wayback": {"captured_until": "2010", "prefer_imported": True}},
        )
    ]
