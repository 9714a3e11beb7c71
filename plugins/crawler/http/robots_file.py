"""Reads robots.txt with Protego, after rewriting it wherever Protego's reading is not RFC 9309's."""

import re
from dataclasses import dataclass, field

from protego import Protego

from .credentials import ROBOT_NAME

_LINE = re.compile(
    r"(?i)\s*(?:(user-?\s?agent)|(di?[sa]{1,4}l{1,2}[oa]w|allow)|(site-?maps?)|([\w-]+))\s*[:\s]\s*([^#]*)"
)
_PRODUCT = re.compile(r"[\w-]+|\*")


@dataclass
class _Group:
    agents: dict[str, list[str]] = field(default_factory=dict)  # each with the other lines that follow its name
    rules: list[str] = field(default_factory=list)


class RobotsFile:
    def __init__(self, text: str) -> None:
        groups, sitemaps = [_Group()], []
        named: list[list[str]] = []
        follows_agent = False
        for line in filter(None, map(_LINE.match, re.split(r"[\r\n]", text))):
            agent, rule, sitemap, _, value = line.groups()
            group = groups[-1]
            if agent:
                # Only a rule ends a list of agents. A Crawl-delay between two of them does not.
                groups += [_Group()] if group.rules else []
                product = _PRODUCT.match(value)
                named = named if follows_agent else []
                named.append(groups[-1].agents.setdefault(product[0].lower() if product else "", []))
            elif rule:
                group.rules.append(f"{rule}: {_comparable(value.strip())}")
            elif sitemap:
                sitemaps.append(line[0])
            else:
                for others in named:
                    others.append(line[0])
            follows_agent = bool(agent)
        ours = ROBOT_NAME if any(ROBOT_NAME in group.agents for group in groups) else "*"
        lines = [line for group in groups if ours in group.agents for line in (*group.agents[ours], *group.rules)]
        self._parsed = Protego.parse("\n".join(["User-agent: *", *lines, *sitemaps]))
        self.crawl_delay = self._parsed.crawl_delay(ROBOT_NAME)
        self.sitemaps = list(self._parsed.sitemaps)

    def allows(self, url: str) -> bool:
        return self._parsed.can_fetch(_comparable(url), ROBOT_NAME)


def _comparable(text: str) -> str:
    """In a query a slash is the same whether or not it is encoded. A `%` by itself is the same as `%25`."""
    if "%" not in text:
        return text
    path, mark, query = re.sub(r"%(?![0-9a-fA-F]{2})", "%25", text).partition("?")
    return path + mark + re.sub("(?i)%2f", "/", query)
