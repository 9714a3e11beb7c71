"""Threads in markup that no rule knows."""

import random

NAMES = ["orvane", "Tilbrook", "quenna", "Meredith", "Last Man"]
WORDS = ("rye", "oven", "crust", "warm", "slow", "jar", "flour", "lid", "cellar", "spoon", "week", "bubbles")
WORDS += ("today", "loaf", "never")
POST = '<div class="row"><h4>{name} - Mar {day}, 2011 1:15 pm</h4><div class="said">{text}</div></div>'


def sentence(seed):
    return " ".join(random.Random(str(seed)).choices(WORDS, k=12)).capitalize() + "."


def thread(number, size, markup=POST, around=""):
    posts = (
        markup.format(name=NAMES[(number + place) % 5], day=place + 1, text=sentence((number, place)))
        for place in range(size)
    )
    return f"<title>Board</title><h1>Board</h1><h2>Topic {number}</h2><div id=list>{''.join(posts)}</div>{around}"
