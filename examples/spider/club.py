"""A members' site with a login form, a list that is paged by POST, and a "Load more" button."""

import os

import scrapy

from crawl_and_count import Page, Site, hookimpl


class Club(scrapy.Spider):
    """Its `start_urls` are the site's seeds."""

    def parse(self, response):
        form = {"user": os.environ["CLUB_USER"], "password": os.environ["CLUB_PASSWORD"]}
        form["csrf"] = response.css("input[name=csrf]::attr(value)").get()
        yield scrapy.FormRequest(response.urljoin("/login"), formdata=form, callback=self.topics)

    def topics(self, response):
        yield from response.follow_all(css="a.topic", callback=self.topic)
        if older := response.css("button[name=page]::attr(value)").get():
            yield scrapy.FormRequest(response.urljoin("/topics"), formdata={"page": older}, callback=self.topics)

    def topic(self, response):
        if more := response.css("button.more::attr(data-url)").get():
            yield response.follow(more, self.more, cb_kwargs={"thread": response.url})

    def more(self, response, thread):
        data = response.json()
        yield Page(thread, data["html"].encode(), "utf-8")
        if data["next"]:
            yield response.follow(data["next"], self.more, cb_kwargs={"thread": thread})


@hookimpl
def register_sites():
    return [Site(name="club", spider=Club)]
