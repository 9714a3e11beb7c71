"""Finds a site's platform, from its first page and one of its posts."""

from contextlib import suppress

from crawl_and_count import Answer, Platform, Refused, UsageError, Workspace, origin_of
from crawl_and_count.messages import suggest
from crawl_and_count.registry import Client, find_platform

_LINKS_TO_POSTS = ":is(h1, h2, h3) a[href], article a[href], a[href][rel~=bookmark], main a[href], li a[href]"


async def discover(workspace: Workspace, client: Client, seed: str) -> tuple[Platform, str]:
    """Give the platform, and the first URL of its API."""
    wanted = workspace.options.platform.lower()
    platforms = [each for each in workspace.platforms if wanted in ("", each.name)]
    if not platforms:
        raise UsageError(f"There is no platform '{wanted}'. {suggest(wanted, [p.name for p in workspace.platforms])}")
    first = await client.get(seed)
    if first.status != 200:
        raise Refused(f"{seed} answers with HTTP {first.status}")
    found = find_platform(platforms, first)
    # A widget may be embedded only in the posts.
    if not (found and (found[0].is_widget or wanted)) and (post := _a_post_on(first, client)):
        with suppress(Refused):
            on_post = find_platform(platforms, await client.get(post))
            found = on_post if on_post and (on_post[0].is_widget or not found) else found
    if not found:
        names = ", ".join(each.description or each.name for each in platforms)
        raise Refused(f"{seed} shows no sign of a platform whose API can be read ({names})")
    return found


def _a_post_on(first: Answer, client: Client) -> str | None:
    links = first.page.dom.select(_LINKS_TO_POSTS)
    for link in sorted(links, key=lambda link: not link.closest("h1, h2, h3")):
        url = client.normalise(first.page.resolve(link.attr("href") or "") or first.url)
        is_own = origin_of(url) == origin_of(first.url) and url != client.normalise(first.url)
        if is_own and not client.refusal(url):
            return url
    return None
