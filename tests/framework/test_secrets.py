import random
import re

import pytest

from crawl_and_count.settings import Secrets, without_tokens


def test_a_secret_is_hidden_however_its_signs_are_escaped():
    chance = random.Random(1)
    secrets = Secrets({"token": "Zx81/a+b=="}, {}, None)
    for _ in range(200):
        spelt = re.sub(
            r"\W",
            lambda sign: chance.choice(["{0}", "%{1:x}", "%{1:X}", "%25{1:X}"]).format(sign[0], ord(sign[0])),
            "Zx81/a+b==",
        )
        assert secrets.hide_text(f"/?k={spelt}&x") == "/?k=hidden-token&x"


@pytest.mark.parametrize(
    ("header", "text", "shown"),
    [
        ({"Authorization": 'Token token="Zx81ab"'}, "/Zx81ab", "/hidden-authorization2"),
        ({"X-Key": "123456789012"}, "next=%2F%3Fk%3D123456789012", "next=%2F%3Fk%3Dhidden-x-key"),
        ({"X-Client": "crawler v2.1.0"}, "I use v2.1.0", "I use v2.1.0"),
    ],
)
def test_a_headers_value(header, text, shown):
    assert Secrets({}, header, None).hide_text(text) == shown


def test_a_token_in_camel_case_is_one():
    assert without_tokens("http://a.test/?userToken=Zx81ab&p=1") == "http://a.test/?p=1"


def test_a_session_keeps_its_stand_in_and_other_cookies_are_left_alone():
    secrets = Secrets({"token": "Zx81ab"}, {"Cookie": "last_topic=some-other-topic-2012"}, None)
    for number in range(100):
        secrets.renew_cookie("PHPSESSID", f"session{number:012}")
    others = {"last_topic": "rye-bread-in-2013", "token": "ab12" * 8, "logged_name": "marguerite_lee1984"}
    for name, value in others.items():
        secrets.renew_cookie(name, value)
        assert secrets.hide_text(value) == value
    assert secrets.hide_text(f"session{98:012}") == "hidden-session"
    assert secrets.reveal("/?k=hidden-session&t=hidden-token") == f"/?k=session{99:012}&t=Zx81ab"
