import re
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import quoteattr

from crawl_and_count import Export

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_START = """\
<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">
<graph defaultedgetype="directed" mode="static">
<attributes class="node"><attribute id="0" title="comments" type="long"/></attributes>
"""


def write(export: Export, path: Path) -> None:
    """A node is a person. An edge leads to someone whom they answered, and its weight says how often."""
    people, edges = Counter[str](), Counter[tuple[str, str]]()
    for author, answered in export.replies():
        people[author] += 1
        if answered:
            people[answered] += 0
            edges[author, answered] += 1
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{_START}<nodes>\n")
        for name, comments in people.most_common():
            values = f'<attvalues><attvalue for="0" value="{comments}"/></attvalues>'
            file.write(f"<node id={_quoted(name)} label={_quoted(name)}>{values}</node>\n")
        file.write("</nodes>\n<edges>\n")
        for number, ((source, target), weight) in enumerate(edges.most_common()):
            file.write(f'<edge id="{number}" source={_quoted(source)} target={_quoted(target)} weight="{weight}"/>\n')
        file.write("</edges>\n</graph>\n</gexf>\n")


def _quoted(text: str) -> str:
    return quoteattr(_NOT_IN_XML.sub(lambda character: ascii(character[0])[1:-1], text))
