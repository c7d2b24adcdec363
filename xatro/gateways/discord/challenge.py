"""Reading the words after `!!challenge`."""

import re
from collections.abc import Mapping
from typing import Any

from xatro.engine import Refusal, make_settings, quoted, read_setting, rulebook
from xatro.games.christmas import ChristmasRace
from xatro.gateways.discord.messages import Message, Person

_SWITCHES = ("ranked", "nodms", "portals", "hammers", "candies")
_VALUES = ("size", "barriers", "start", "walls", "crossing", "sidejump", "max_turns", "preset")
_MENTION = re.compile(r"<@!?([0-9]{1,20})>")

OPTIONS = ", ".join([*_SWITCHES, *(f"{name}=..." for name in _VALUES)])


def read_challenge(
    message: Message, words: str, defaults: Mapping[str, Any]
) -> tuple[Person, dict[str, Any], bool]:
    """Who is challenged, the settings, and whether to play in direct messages."""
    named = set(map(int, _MENTION.findall(words)))
    rivals = [person for person in message.mentions if person.id in named]
    if len(rivals) != 1:
        raise Refusal("bad-arguments", "mention one person: type @ and pick them from the list")
    [rival] = rivals
    if rival.id == message.author.id or rival.bot:
        raise Refusal(
            "bad-arguments", f"you cannot challenge {'a bot' if rival.bot else 'yourself'}"
        )
    kind = rulebook(ChristmasRace).settings_type
    settings: dict[str, Any] = {}
    options = " ".join(_MENTION.sub(" ", words).replace(",", " ").lower().split())
    options = options.replace(" =", "=").replace("= ", "=")
    for option in options.split():
        if option.partition("=")[0].replace("-", "_") not in (*_SWITCHES, *_VALUES):
            raise Refusal("bad-settings", f"there is no option {quoted(option)}; try {OPTIONS}")
        if option != "nodms":
            settings.update([read_setting(kind, option)])
    ranked = make_settings(kind, defaults, settings).visible()["ranked"]
    return rival, settings, ranked and "nodms" not in options.split()
