"""Tags that the page itself names, and words of the page that could become tags."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from folkmark.learning.spelling import root, spelling
from folkmark.learning.tags.index import parts_of
from folkmark.learning.tags.neighbours import rarity
from folkmark.learning.tags.reading import term_of
from folkmark.learning.tags.signals.sheet import Sheet, heaviest
from folkmark.learning.text import fold, is_unspaced, whole_words

_NEW_WORDS = 14
_NAMED_BY_OTHERS = 20


@dataclass(slots=True)
class Mention:
    """Where a word or phrase stands in the page."""

    words: Sequence[str]
    place: int
    """Of its first occurrence, counted from the start of the title."""
    counts: dict[str, float] = field(default_factory=dict)
    """By field."""


def find_mentions(sheet: Sheet) -> dict[str, Mention]:
    """By spelling: every word, and the phrases that are tags or might become ones."""
    reading = sheet.reading
    own, shared = sheet.personal.by_spelling, sheet.community.by_spelling
    mentions: dict[str, Mention] = {}
    start = 0
    fields = [
        ("title", reading.title),
        *(("keywords", keyword) for keyword in reading.keywords),
        ("description", reading.description),
        ("address", reading.address),
    ]
    for name, words in fields:
        for place, phrase, form in _phrases(words):
            if (
                len(phrase) == 1
                or form in own
                or form in shared
                or form in mentions
                or (
                    name in ("title", "keywords") and len(phrase) == 2 and all(map(term_of, phrase))
                )
            ):
                counts = mentions.setdefault(form, Mention(phrase, start + place)).counts
                counts[name] = counts.get(name, 0) + 1
        start += len(words)
    for place, (word, strength) in enumerate(reading.gist().items()):
        mentions.setdefault(root(word), Mention([word], start + place)).counts["text"] = strength
    return mentions


def _phrases(words: list[str]) -> Iterator[tuple[int, list[str], str]]:
    for length in (1, 2, 3):
        for place in range(len(words) - length + 1):
            phrase = words[place : place + length]
            yield place, phrase, root("".join(phrase))


def nominate_named(sheet: Sheet, mentions: dict[str, Mention]) -> dict[str, tuple[str, ...]]:
    """Nominate what the page names; return the reader's tags among it, each with its terms."""
    personal, community = sheet.personal, sheet.community
    named: dict[str, tuple[str, ...]] = {}
    by_others: dict[str, float] = {}
    fresh: dict[str, Mention] = {}
    for form, mention in mentions.items():
        if form in personal.by_spelling:
            named.update(dict.fromkeys(personal.by_spelling[form], (*map(term_of, mention.words),)))
        elif form in community.by_spelling:
            users = {
                tag: community.users[community.tags[tag]] for tag in community.by_spelling[form]
            }
            tag = max(users, key=users.__getitem__)
            if any(map(term_of, mention.words)):
                by_others[tag] = _prominence(mention) * math.log1p(users[tag])
        elif all(map(term_of, mention.words)) and len(form) > 1 and not is_unspaced(form):
            fresh["-".join(mention.words)] = mention
    for term in sheet.terms:
        for tag in personal.by_part.get(term, ()):
            if tag not in named and all(part in sheet.terms for part in parts_of(tag)):
                named[tag] = parts_of(tag)
    rarities = rarity(personal, personal.words.find(term_of(m.words[0]) for m in fresh.values()))
    promise = {
        tag: _prominence(mention) * (rare + 1) / len(mention.words) ** 2
        for (tag, mention), rare in zip(fresh.items(), rarities.tolist(), strict=True)
    }
    wanted = max(_NEW_WORDS, 2 * sheet.query.limit - len(sheet.known))
    sheet.candidates.update(named, heaviest(by_others, _NAMED_BY_OTHERS), heaviest(promise, wanted))
    return named


def _prominence(mention: Mention) -> float:
    return sum(mention.counts.values()) + mention.counts.get("title", 0) + 1 / (2 + mention.place)


def describe_names(sheet: Sheet, mentions: dict[str, Mention], tags: Sequence[str]) -> None:
    page, reading, personal = sheet.query.page, sheet.reading, sheet.personal
    title = set(map(term_of, reading.title))
    squashed = (
        "".join(reading.title)
        + " "
        + "".join(reading.address)
        + " "
        + fold(page.description[:2000])
    )
    capitals = Counter(
        fold(word)
        for word in whole_words(f"{page.title[:400]} {page.description[:2000]}")
        if not word.islower()
    )
    lower = {*whole_words(f"{page.title[:400]} {page.description[:2000]}")}
    in_phrase = {
        root(word)
        for form, mention in mentions.items()
        if len(mention.words) > 1 and form in personal.by_spelling
        for word in mention.words
    }
    host = set(map(term_of, reading.address[: len(reading.sites) and reading.sites[0].count(".")]))
    starts = {term[:5] for term in sheet.terms}
    columns: dict[str, dict[str, float]] = {name: {} for name in NAME_SIGNALS}
    for tag in tags:
        form, parts = spelling(tag), parts_of(tag)
        columns["parts"][tag] = len(parts)
        columns["length"][tag] = min(len(tag), 20)
        held = sum(map(sheet.terms.__contains__, parts))
        if held:
            columns["parts named"][tag] = held / len(parts)
            columns["parts in title"][tag] = sum(map(title.__contains__, parts)) / len(parts)
        if len(form) > 2 and form in squashed:
            columns["inside"][tag] = 1
        if form[:5] in starts:
            columns["same start"][tag] = 1
        if mention := mentions.get(form):
            counts = mention.counts
            columns["in title"][tag] = counts.get("title", 0)
            columns["in address"][tag] = counts.get("address", 0)
            columns["in text"][tag] = (
                counts.get("description", 0) + counts.get("text", 0) + 2 * counts.get("keywords", 0)
            )
            columns["place"][tag] = 1 / (1 + mention.place)
            columns["phrase"][tag] = len(mention.words)
            columns["as written"][tag] = "".join(mention.words) == tag.replace("-", "")
            columns["capital"][tag] = all(w in capitals for w in mention.words)
            columns["lower"][tag] = all(w in lower for w in mention.words)
            columns["in phrase"][tag] = form in in_phrase
            columns["in host"][tag] = form in host
            columns["verb"][tag] = tag.endswith(("ed", "ly", "ing"))
            columns["digits"][tag] = not tag.replace("-", "").isalpha()
            seen = min(
                personal.frequencies[personal.words.get(term_of(w), 0)] for w in mention.words
            )
            columns["name seen"][tag] = math.log1p(seen)
            columns["name share"][tag] = seen / (len(personal) + 1)
        spellings = personal.by_spelling.get(form, ())
        if len(spellings) > 1:
            columns["rival spelling"][tag] = 1 - sheet.known[tag] / sum(
                map(sheet.known.__getitem__, spellings)
            )
    for name, column in columns.items():
        sheet.write(name, column)
    sheet.note(terms=np.log1p(min(len(sheet.terms), 60)), title_length=min(len(reading.title), 20))


NAME_SIGNALS = (
    "parts", "length", "parts named", "parts in title", "inside", "same start", "in title",
    "in address", "in text", "place", "phrase", "as written", "capital", "lower", "in phrase", "in host",
    "verb", "digits", "name seen", "name share", "rival spelling",
)  # fmt: skip
