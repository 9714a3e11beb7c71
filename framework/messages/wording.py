"""Numbers in sentences."""


def number(value: float) -> str:
    """Write a number with its thousands parted, and three decimals at most."""
    return f"{round(value, 3):,}".removesuffix(".0")


def counted(value: float, plural: str) -> str:
    """Write a number with its unit, such as `1 page` or `2,100 pages`."""
    singular = "reply" if plural == "replies" else plural.removesuffix("es" if plural.endswith("ches") else "s")
    return f"{number(value)} {singular if value == 1 else plural}"
