"""What the reader tends to use, whatever the page.

Time is counted in saves. Dates would mislead: imported ones are often old, equal or missing.
"""

from itertools import pairwise

import numpy as np

from folkmark.learning.tags.signals.sheet import Sheet

_WINDOW = 400
_RECENT = 20


def add_habit(sheet: Sheet) -> None:
    index = sheet.personal
    sheet.note(saves=np.log1p(min(len(index), 4000)))
    if not len(index):
        return
    slots = np.array(index.timeline[-_WINDOW:], np.intp)[::-1]
    ages, tags = index.uses_in(slots)
    sheet.write("uses", np.log1p(index.uses))
    sheet.write("share", index.uses / len(index), nominate=12)
    for name, half_life, nominate in (("fast", 1.5, 12), ("medium", 8, 15), ("slow", 60, 20)):
        weights = 0.5 ** (np.arange(len(slots)) / half_life)
        sheet.write(name, sheet.total(tags, (weights / weights.sum())[ages]), nominate)
    sheet.write("last use", sheet.highest(tags, 1 / (1 + ages)))
    sheet.write("named share", index.named_uses / (index.uses + 1))
    recent = index.latest(_RECENT)
    hours = np.array([(recent[0].added - save.added) / 3600 for save in recent])
    near = ages < _RECENT
    sheet.write(
        "same sitting",
        sheet.total(tags[near], (1 / (1 + hours) / (1 / (1 + hours)).sum())[ages[near]]),
    )
    used = sum(len(save.tags) for save in recent)
    repeats = [len({*new.tags} & {*old.tags}) / len(new.tags) for new, old in pairwise(recent)]
    sheet.note(
        tags_per_save=used / len(recent),
        last_size=len(recent[0].tags),
        coining=float(np.mean(index.uses[tags[:200]] == 1)),
        naming=sum(len(save.named) for save in recent) / used,
        repeating=sum(repeats) / len(recent),
        streak=sum(share * 0.5**age for age, share in enumerate(repeats[:4])),
        hyphens=sum("-" in tag for save in recent for tag in save.tags) / used,
    )
