"""The work of each night, done by one worker however many there are."""

from datetime import timedelta

from folkmark.jobs import ledger
from folkmark.library.actions import expire_actions
from folkmark.library.trash import expire_trash
from folkmark.storage.columns import now
from folkmark.storage.database import SERVER, writing
from folkmark.storage.values import read_value, write_value

_STARTS_AT = timedelta(hours=3)
_LAST_NIGHT = "last night"


def run_nightly_if_due() -> None:
    """Due from 03:00 local time, or at the next start of a machine that was off then."""
    night = (now().astimezone() - _STARTS_AT).date().isoformat()
    if (read_value(_LAST_NIGHT) or "") >= night:
        return
    with writing(SERVER):
        last = read_value(_LAST_NIGHT)
        if (last or "") >= night:
            return
        write_value(_LAST_NIGHT, night)
        if last is None:
            return
        ledger.queue_once("recompute")
        ledger.queue_once("check-index")
    # Each in a transaction of its own. What a crash leaves undone goes the next night.
    expire_trash()
    expire_actions()
    ledger.expire_jobs()
