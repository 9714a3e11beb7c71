"""The script that a Scrapy user would write: parsel on two processes, and a record of each comment once."""

import json
import multiprocessing
import sys
from collections import Counter
from pathlib import Path

from parsel import Selector


def records_of(path: str) -> list[tuple[str, str, str]]:
    page = Selector(Path(path).read_text(encoding="utf-8"))
    thread, title = page.css("link[rel=canonical]::attr(href)").get(), page.css("h1::text").get()
    records = []
    for item in page.css("li.comment"):
        body = item.xpath("div")[0]
        record = {
            "id": item.attrib["id"],
            "author": "".join(body.css(".fn ::text").getall()),
            "time": body.css("time::attr(datetime)").get(),
            "thread": thread,
            "title": title,
            "parent": item.xpath("ancestor::li[1]/@id").get(),
            "url": f"{thread}#{item.attrib['id']}",
            "text": "\n\n".join(body.xpath("p/text()").getall()),
        }
        records.append((record["id"], record["author"], json.dumps(record, ensure_ascii=False)))
    return records


seen, authors = set(), Counter()
with multiprocessing.get_context("fork").Pool(2) as pool, open("comments.jsonl", "w", encoding="utf-8") as file:
    for records in pool.imap(records_of, sorted(map(str, Path(sys.argv[1]).iterdir())), chunksize=32):
        for name, author, line in records:
            if name not in seen:
                seen.add(name)
                authors[author] += 1
                print(line, file=file)
print("\n".join(f"{count} {author}" for author, count in authors.most_common()))
