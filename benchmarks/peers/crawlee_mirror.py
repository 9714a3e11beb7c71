"""Crawlee's ParselCrawler, which only saves pages."""

import asyncio
import sys
import uuid
from pathlib import Path

from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler
from crawlee.storage_clients import MemoryStorageClient


async def main():
    concurrency = ConcurrencySettings(min_concurrency=8, desired_concurrency=8, max_concurrency=8)
    crawler = ParselCrawler(concurrency_settings=concurrency, storage_client=MemoryStorageClient())

    @crawler.router.default_handler
    async def save(context):
        Path(f"{uuid.uuid5(uuid.NAMESPACE_URL, context.request.url)}.html").write_bytes(
            await context.http_response.read()
        )
        await context.enqueue_links(strategy="same-origin")

    await crawler.run([sys.argv[1]])


asyncio.run(main())
