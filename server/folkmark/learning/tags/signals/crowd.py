"""How other readers tagged this page and similar ones. Each reader has one voice."""

import math
from collections import defaultdict
from collections.abc import Sequence

from folkmark.learning.tags import cf_text
from folkmark.learning.tags.index import Stored
from folkmark.learning.tags.neighbours import others_similar_saves
from folkmark.learning.tags.signals.sheet import Sheet, heaviest

_SAVERS = 100
_HISTORY = 100
_SAVERS_IN_HISTORY = 12
_TAGS_PER_SAVER = 30


def add_crowd(sheet: Sheet) -> dict[str, float]:
    """Return the share of the page's other savers that uses each tag."""
    saves = sheet.community.pages.get(sheet.query.page.key, [])[-_SAVERS:]
    if not saves:
        return {}
    tags_of = [
        dict.fromkeys(map(sheet.own_spelling, save.tags[:_TAGS_PER_SAVER])) for save in saves
    ]

    def vote(weights: Sequence[float], doubt: float = 0) -> dict[str, float]:
        votes: defaultdict[str, float] = defaultdict(float)
        whole = sum(weights) + doubt
        for tags, weight in zip(tags_of, weights, strict=True):
            if weight:
                for tag in tags:
                    votes[tag] += weight / whole
        return votes

    shares = vote([1] * len(saves))
    sheet.write("crowd share", shares, nominate=25)
    sheet.write("crowd weight", cf_text.tag_weights(saves))
    sheet.write("crowd focus", vote([1 / len(tags) for tags in tags_of]))
    sheet.write("crowd lately", vote([0.7**age for age in reversed(range(len(saves)))]))
    sheet.candidates.update(heaviest({t: s for t, s in shares.items() if t in sheet.known}, 20))

    recent = {tag for save in sheet.personal.latest(20) for tag in save.tags}
    vocabularies = [sheet.community.vocabularies[save.reader] for save in saves]
    likeness = [
        len(recent & v.keys()) ** 2 / (len(v) + 5) / (len(recent) + 1) for v in vocabularies
    ]
    sheet.write("alike share", vote(likeness, 0.001), nominate=10)
    familiar = [(len(tags.keys() & sheet.known.keys()) / (len(tags) + 1)) ** 2 for tags in tags_of]
    sheet.write("familiar share", vote(familiar, 0.1))
    agreement = _add_history(sheet, saves, shares)
    agreeing = [agreement.get(save.reader, 0) for save in saves]
    sheet.write("agreeing share", vote(agreeing, 0.3), nominate=10)
    pet: dict[str, float] = {}
    for tags, vocabulary in zip(tags_of, vocabularies, strict=True):
        for tag in tags:
            pet[tag] = max(pet.get(tag, 0), 1 / vocabulary.get(tag, 1))
    sheet.write("saver rarity", pet)
    _add_related(sheet, shares)
    sheet.note(
        savers=math.log1p(len(saves)),
        best_likeness=max(likeness),
        best_agreement=max(agreeing),
        crowd_known=sum(s for t, s in shares.items() if t in sheet.known) / sum(shares.values()),
    )
    return shares


def _add_history(sheet: Sheet, saves: list[Stored], shares: dict[str, float]) -> dict[int, float]:
    """Compare the reader with the crowd on earlier pages; return the agreement with each saver."""
    reader, community = sheet.query.reader, sheet.community
    savers = {save.reader for save in saves}
    everyone = len(community.vocabularies) + 1
    weight = {
        tag: share * math.log(everyone / (community.users[community.tags.get(tag, 0)] + 0.5))
        for tag, share in shares.items()
    }
    length = math.hypot(*weight.values())
    agreement: defaultdict[int, float] = defaultdict(float)
    alike, together, offered, taken = (defaultdict[str, float](float) for _ in range(4))
    nearest: dict[str, float] = {}
    followed = chances = alike_sum = together_sum = 0.0
    for age, own in enumerate(sheet.personal.latest(_HISTORY)):
        others = [
            save
            for save in community.pages.get(own.page, ())[-_SAVERS_IN_HISTORY:]
            if save.reader != reader
        ]
        if not others:
            continue
        used = set(own.tags)
        crowd = {tag for save in others for tag in save.tags}
        fading = 1 / (1 + age / 10)
        followed += fading * len(used & crowd) / len(used)
        chances += fading
        common = [save for save in others if save.reader in savers]
        for save in common:
            agreement[save.reader] += (
                fading * (len(used.intersection(save.tags)) / len(used.union(save.tags))) ** 2
            )
        overlap = sorted(crowd & shares.keys())
        for tag in overlap:
            offered[tag] += 1
            taken[tag] += tag in used
        if overlap:
            similarity = sum(map(weight.__getitem__, overlap)) / length / math.sqrt(len(crowd))
            alike_sum += similarity**2
            for tag in own.tags:
                alike[tag] += similarity**2
                nearest[tag] = max(nearest.get(tag, 0), similarity)
        if common:
            similarity = len(common) ** 2 / len(others) / len(saves)
            together_sum += similarity
            for tag in own.tags:
                together[tag] += similarity
    sheet.write("tagged alike", {t: v / (alike_sum + 0.02) for t, v in alike.items()}, nominate=12)
    sheet.write("nearest alike", nearest)
    sheet.write(
        "saved alike", {t: v / (together_sum + 0.1) for t, v in together.items()}, nominate=6
    )
    sheet.write("offered", offered)
    sheet.write("offer taken", {tag: taken[tag] / (offered[tag] + 1) for tag in offered})
    sheet.note(following=followed / (chances + 1), chances=chances)
    return agreement


def _add_related(sheet: Sheet, shares: dict[str, float]) -> None:
    """Tags that other readers use together with the page's tags."""
    community = sheet.community
    related: defaultdict[str, float] = defaultdict(float)
    for seed in heaviest(shares, 5):
        slots = community.tagged.get(community.tags.get(seed, 0), ())[-60:]
        voices = {save.reader: save for save in map(community.slots.__getitem__, slots)}
        voices.pop(sheet.query.reader, None)
        for save in voices.values():
            for tag in save.tags[:_TAGS_PER_SAVER]:
                if tag != seed:
                    related[tag] += shares[seed] / (len(voices) + 2)
    sheet.write("related", related)
    sheet.candidates.update(map(sheet.own_spelling, heaviest(related, 6)))


def add_others_similar(sheet: Sheet) -> None:
    query = sheet.query
    found = others_similar_saves(sheet.community, sheet.terms, query.reader, query.page.key)
    if not found:
        return
    whole = sum(similarity**2 for _, similarity in found)
    votes: defaultdict[str, float] = defaultdict(float)
    nearest: dict[str, float] = {}
    for save, similarity in found:
        for tag in map(sheet.own_spelling, save.tags[:_TAGS_PER_SAVER]):
            votes[tag] += similarity**2 / whole
            nearest.setdefault(tag, similarity)
    sheet.write("others' votes", votes, nominate=10)
    sheet.write("others' nearest", nearest)
    sheet.note(
        others_known=sum(v for t, v in votes.items() if t in sheet.known) / sum(votes.values())
    )


def describe_popularity(sheet: Sheet, tags: Sequence[str]) -> None:
    community = sheet.community
    own = community.vocabularies.get(sheet.query.reader, {})
    others = len(community.vocabularies) - bool(own)
    if others:
        numbers = community.tags.find(tags)
        users = (community.users[numbers] - [tag in own for tag in tags]).tolist()
        sheet.write("users", {t: math.log1p(n) for t, n in zip(tags, users, strict=True)})
        sheet.write("user share", {t: n / (others + 2) for t, n in zip(tags, users, strict=True)})
