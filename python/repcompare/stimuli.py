"""Which row of one member is which row of another.

As in R, members that name their stimuli are matched by name, and others by position if only one
order is possible. Unlike in R, no other spellings of the names are tried.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NoReturn

from .errors import RepcompareError
from .labelled import first_repeated
from .members import Member

BY_POSITION = "To match by position, remove the names with np.asarray()."


def stimulus_orders(members: Sequence[Member]) -> list[list[int]]:
    """Return the order that brings each member into line, or an empty one where it is already."""
    for other in members:
        if other.size != members[0].size:
            first = f'"{members[0].name}" has {members[0].size} stimuli'
            _refuse(f'{first}, but "{other.name}" has {other.size}.')
    numbered = any(_are_other_numbers(member.stimuli) for member in members)
    is_named = [bool(x.stimuli) and (numbered or not _only_count(x.stimuli)) for x in members]
    if not any(is_named):
        return [[] for _ in members]
    leader = members[is_named.index(True)]
    orders = [
        _order(leader, x) if named else [] for x, named in zip(members, is_named, strict=True)
    ]
    if not all(is_named) and (any(orders) or _look_sorted(leader.stimuli or [])):
        doubt = "come in several orders" if any(orders) else "look sorted or renumbered"
        unnamed = members[is_named.index(False)]
        _refuse(
            f'"{unnamed.name}" does not name its stimuli, and the others\' {doubt}.\n{BY_POSITION}'
        )
    return orders


def _order(leader: Member, member: Member) -> list[int]:
    if leader.stimuli == member.stimuli:
        return []
    wanted, given = ([_plain(name) for name in x.stimuli or []] for x in (leader, member))
    if wanted == given:
        return []
    both = f'"{leader.name}" and "{member.name}"'
    if set(wanted) != set(given):
        strays = sorted(set(wanted) ^ set(given))[:4]
        _refuse(f"{both} name different stimuli. Only one has each of {strays}.\n{BY_POSITION}")
    if (name := first_repeated(wanted)) is not None:
        _refuse(f"{both} order their stimuli differently, and {name!r} names several.")
    rows = {name: row for row, name in enumerate(given)}
    return [rows[name] for name in wanted]


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


def _only_count(names: Sequence[str] | None) -> bool:
    """Whether they are what software makes up: 0, 1, 2 or V1, V2, V3."""
    first = re.fullmatch("([VX]?)([01])", names[0]) if names else None
    return bool(
        first and names == [f"{first[1]}{int(first[2]) + i}" for i in range(len(names or []))]
    )


def _are_other_numbers(names: Sequence[str] | None) -> bool:
    """Against 3, 1, 2 or 2, 3, 4, a plain count is a list of names after all."""
    return bool(names and all(name.isdecimal() for name in names) and not _only_count(names))


def _look_sorted(names: Sequence[str]) -> bool:
    """Whether software may have given them their order. "s1", "s2" and files carry their own."""
    is_alphabetical = names in (sorted(names), sorted(names, key=str.casefold))
    if len({re.sub(r"\d+", "0", name) for name in names}) == 1:
        numbers = [[int(digits) for digits in re.findall(r"\d+", name)] for name in names]
        are_positions = set(names) == {str(i + 1) for i in range(len(names))}
        return (is_alphabetical or are_positions) and numbers != sorted(numbers)
    are_files = all(re.search(r"\.[A-Za-z]\w{1,3}$", name) for name in names)
    return is_alphabetical and len(names) > 2 and max(map(len, names)) > 1 and not are_files


def _refuse(message: str) -> NoReturn:
    raise RepcompareError(message, "stimuli")
