"""Just enough of S3, in memory, with 30 ms added to each request.

moto's server would take most of the cores that are being measured.
"""

import asyncio
import sys
from xml.sax.saxutils import escape

from aiohttp import web

objects: dict[str, bytes] = {}


async def answer(request: web.Request) -> web.Response:
    body = await request.read()
    await asyncio.sleep(0.030)
    if request.method == "PUT":
        objects[request.path] = body
        return web.Response()
    if "list-type" in request.query:
        names = (
            path.split("/", 2)[2] for path in objects if path.startswith(f"{request.path}/{request.query['prefix']}")
        )
        listing = "".join(f"<Contents><Key>{escape(name)}</Key><Size>1</Size></Contents>" for name in names)
        return web.Response(text=f"<ListBucketResult>{listing}</ListBucketResult>")
    if request.path in objects:
        return web.Response(body=objects[request.path])
    return web.Response(status=404, text="<Error><Code>NoSuchKey</Code></Error>")


application = web.Application(client_max_size=2**28)
application.router.add_route("*", "/{path:.*}", answer)
web.run_app(application, host="127.0.0.1", port=int(sys.argv[1]), print=None, access_log=None)
