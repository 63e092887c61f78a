"""A player for any Cardwright game: it picks the cards whose params add up highest.

    cardwright play card-g --players human,greedy --bot "greedy=python3 greedy_bot.py"

It is sent a line of JSON for each question, and answers with a line. See bots.md.
"""

import json
import sys
from typing import Any


def appeal(option: Any) -> int:
    """A card is a dict and a group is a list. Any card beats a text, such as "End turn"."""
    if isinstance(option, dict):
        return 1 + sum(value for value in option["params"].values() if isinstance(value, int))
    if isinstance(option, list):
        return sum(appeal(item) for item in option)
    return 0


def answer(question: dict[str, Any]) -> list[int]:
    """Positions among the options, from 0."""
    appeals = [appeal(option) for option in question["options"]]
    if "groups" in question:
        groups: list[list[int]] = question["groups"]
        return max(groups, key=lambda group: sum(appeals[position] for position in group))
    positions = sorted(range(len(appeals)), key=lambda position: -appeals[position])
    return positions[: question["min"]]


def main() -> None:
    for line in sys.stdin.buffer:
        request = json.loads(line)
        # Without the flush, the answer would wait in a buffer.
        print(json.dumps(answer(request["question"])), flush=True)


if __name__ == "__main__":
    main()
