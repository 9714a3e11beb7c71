"""A stock Scrapy CrawlSpider that only saves pages."""

import sys
import uuid
from pathlib import Path

from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Mirror(CrawlSpider):
    name = "mirror"
    start_urls = (sys.argv[1],)
    allowed_domains = ("127.0.0.1",)
    rules = (Rule(LinkExtractor(), callback="save", follow=True),)

    def save(self, response):
        Path(f"{uuid.uuid5(uuid.NAMESPACE_URL, response.url)}.html").write_bytes(response.body)


process = CrawlerProcess({"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False})
process.crawl(Mirror)
process.start()
