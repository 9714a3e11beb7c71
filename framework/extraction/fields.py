"""Lets a record be read as a dict too, so that `pandas.DataFrame` and `csv.DictWriter` take it as it is."""

from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict


class Fields(Struct, gc=False):
    def __getitem__(self, name: str) -> Any:
        if name not in self.__struct_fields__:
            raise KeyError(name)
        return getattr(self, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.__struct_fields__)

    def __len__(self) -> int:
        return len(self.__struct_fields__)

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self, name, default)

    def keys(self) -> KeysView[str]:
        return asdict(self).keys()

    def values(self) -> ValuesView[Any]:
        return asdict(self).values()

    def items(self) -> ItemsView[str, Any]:
        return asdict(self).items()


Mapping.register(Fields)
