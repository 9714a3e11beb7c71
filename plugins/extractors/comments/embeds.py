"""Comment services whose comments a script loads, so that they are not in the page."""

from crawl_and_count import Page

_SERVICES = {
    "Disqus": "#disqus_thread, script[src*='disqus.com/embed']",
    "Giscus": ".giscus, giscus-widget, script[src*='giscus.app']",
    "Utterances": ".utterances, script[src*='utteranc.es']",
    "Facebook Comments": ".fb-comments, fb\\:comments",
    "Commento": "#commento, script[src*='commento.js']",
    "Comentario": "comentario-comments",
    "Hyvor Talk": "hyvor-talk-comments, #hyvor-talk-view",
    "Isso": "#isso-thread",
    "Remark42": "#remark42",
    "Cusdis": "#cusdis_thread",
    "Gitalk": "#gitalk-container",
    "IntenseDebate": "script[src*='intensedebate.com']",
    "Livefyre": "#livefyre-comments",
    "OpenWeb": "[data-spotim-module]",
    "Coral": "#coral_thread",
    "Discourse": "#discourse-comments",
    "Ghost": "script[data-ghost-comments], #ghost-comments-root",
    "Viafoura": "vf-conversations",
}
_ANY_SERVICE = ", ".join(_SERVICES.values())
_INLINE_LOADERS = {"Disqus": b".disqus.com/embed.js", "Giscus": b"giscus.app/client.js"}


def embedded_service(page: Page) -> str | None:
    for element in page.select(_ANY_SERVICE)[:1]:
        return next(name for name, selector in _SERVICES.items() if element.matches(selector))
    return next((name for name, loader in _INLINE_LOADERS.items() if loader in page.body), None)


def remedy_for(service: str) -> str:
    if service == "Disqus":
        return "Use --source api with a key of your own, or export them from Disqus and import that file"
    return "Save the pages from a browser with every comment open, and import those"
