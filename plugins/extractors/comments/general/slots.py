"""Chooses the slot in which a run's blocks have their authors' names."""

from collections import Counter, defaultdict

from .blocks import Block, Slot


def author_slots(blocks: list[Block]) -> list[Slot]:
    """The best slot, then those to try where a block lacks it. Empty if none can hold a name."""
    merits = _merits(blocks)
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)
    return ranked[:1] + [slot for slot in ranked[1:] if _agrees(slot, ranked[0], blocks)]


def _merits(blocks: list[Block]) -> dict[Slot, float]:
    names = defaultdict[Slot, list[str]](list)
    agreeing, first = Counter[Slot](), Counter[Slot]()
    for block in blocks:
        slots_with, first_name = Counter(block.names.values()), next(iter(block.names.values()), "")
        for slot, name in block.names.items():
            names[slot].append(name)
            agreeing[slot] += slots_with[name]
            first[slot] += name == first_name
    merits = {}
    for slot, found in names.items():
        varies = len(set(found)) > 1
        if varies or len(found) <= 2 or slot.strength == 3:  # or else it holds a label
            merits[slot] = len(found) * (1 + slot.strength + varies) + first[slot] + 0.2 * agreeing[slot]
    return merits


def _agrees(slot: Slot, best: Slot, blocks: list[Block]) -> bool:
    both = [block.names for block in blocks if slot in block.names and best in block.names]
    return all(names[slot] == names[best] for names in both) if both else slot.strength > 0 or best.strength < 2
