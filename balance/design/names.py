"""Reading the names and lists of names that a designer types."""

from collections.abc import Iterable

from balance.design.errors import bad_input, quote, unknown
from balance.design.schema import as_id


def title_of(name: str) -> str:
    """A level or city class as a player would see it."""
    return name.replace("_", " ").title()


def named(kind: str, text: object, known: Iterable[str], place: str = "") -> str:
    """One of the rules' names, however it is cased or spaced."""
    names = {as_id(name): name for name in known}
    if isinstance(text, str) and as_id(text) in names:
        return names[as_id(text)]
    raise unknown(kind, str(text), names.values(), place)


def texts(words: object) -> list[str]:
    """Text, or a list of texts, as a list."""
    listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
    if not all(isinstance(entry, str) for entry in listed):
        raise bad_input("", f"{quote(words)} is not text", 'Write names, as in "a, b".')
    return [str(entry).strip() for entry in listed if str(entry).strip()]


def split(words: object, separator: str = ",") -> list[str]:
    return [part for entry in texts(words) for part in texts(entry.split(separator))]


def means_hp(word: str) -> bool:
    """Whether it is another name for the hits that a unit has left."""
    others = ("hitsremaining", "hitsleft", "remaininghits", "health", "hitpoints")
    return word.casefold().replace("_", "") in others
