"""Recognises the challenge and consent pages that sites serve in place of what was asked for.

An article can be about such walls, and many carry a cookie banner. So a wall must have little
text as well as a wall's address, title, markup or words.
"""

import re

from folkmark.pages.failures import FetchError
from folkmark.pages.page import CleanPage

_CHALLENGE_LENGTH = 1500
_CONSENT_LENGTH = 5000
_BARE_LENGTH = 400

_CHALLENGE_TITLE = re.compile(
    r"""(just\ a\ moment|one\ moment,\ please|attention\ required|access\ denied|client\ challenge
    |access\ to\ this\ page\ has\ been\ denied|pardon\ our\ interruption|ddos-guard|robot\ check
    |(bloomberg\ -\ )?are\ you\ a\ (robot|human)|robot\ or\ human|(human|bot)\ verification
    |verify(ing)?\ (that\ )?you\ are\ (a\ )?human|making\ sure\ you.re\ not\ a\ bot
    |checking\ your\ browser(\ before\ accessing.*)?|vercel\ security\ checkpoint
    |please\ wait\ for\ verification|request\ rejected|sucuri\ website\ firewall.*
    )[.…!?\s]*([|-]\ cloudflare)?""",
    re.IGNORECASE | re.VERBOSE,
)
_CHALLENGE_MARKUP = re.compile(
    r"window\._cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha"
    r"|Incapsula incident ID|anubis_challenge|AwsWafIntegration\.checkForceRefresh"
)
_CHALLENGE_WORDS = re.compile(
    r"""enable\ (javascript|js)\ and\ (cookies\ to\ continue|disable\ any\ ad\ ?blocker)
    |checking\ (your\ browser\ before|if\ the\ site\ connection\ is\ secure)
    |verify(ing)?\ (that\ )?you\ are\ (a\ )?human|make\ sure\ you.re\ not\ a\ robot
    |unusual\ traffic\ from\ your\ computer""",
    re.IGNORECASE | re.VERBOSE,
)
_CONSENT_ADDRESS = re.compile(
    r"https?://(consent|guce|myprivacy|cookiewall)\.[^/.]+\.[^/]|https?://[^/]+/zustimmung\?",
    re.IGNORECASE,
)
_CONSENT_TITLE = re.compile(
    r"""before\ you\ continue(\ to\ .{1,30})?|bevor\ sie\ zu\ .{1,30}\ weitergehen
    |avant\ d.accéder\ à\ (google|youtube).*|antes\ de\ ir\ a\ (google|youtube).*
    |yahoo\ is\ part\ of\ the\ yahoo\ family\ of\ brands|dpg\ media\ privacy\ gate""",
    re.IGNORECASE | re.VERBOSE,
)
# Real pages have these titles too, so they count only beside a button that accepts.
_PRIVACY_TITLE = re.compile(
    r"""(we\ (value|care\ about|respect)\ your\ privacy|your\ privacy(\ choices)?|cookie\ ?wall
    |(cookie\ )?consent(\ required)?|(privacy|cookie)\ (settings|preferences|notice)
    |we\ use\ cookies|datenschutzeinstellungen)[.!\s]*(\ [|–-]\ .{1,40})?""",
    re.IGNORECASE | re.VERBOSE,
)
_ACCEPT_BUTTON = re.compile(
    r"""(>|value=")\s{0,80}(accept|i\ accept|i\ agree|agree|allow\ all|(alle\ )?akzeptieren|zustimmen
    |(tout\ )?accepter|aceptar|akkoord)\b[^<>]{0,30}[<>]""",
    re.IGNORECASE | re.VERBOSE,
)


def refuse_wall(page: CleanPage, markup: str, url: str) -> None:
    """Raise FetchError if the page stands in for another."""
    length = len(page.text)
    if length < _CHALLENGE_LENGTH and (
        _CHALLENGE_TITLE.fullmatch(page.title)
        or (length < _BARE_LENGTH and _CHALLENGE_MARKUP.search(markup))
        or (length < _BARE_LENGTH and _CHALLENGE_WORDS.search(page.text))
    ):
        raise FetchError("blocked", "The site answered with a check for robots, not the page.")
    if length < _CONSENT_LENGTH and (
        _CONSENT_ADDRESS.match(url)
        or (_CONSENT_TITLE.fullmatch(page.title) and "cookie" in page.text.lower())
        or (_PRIVACY_TITLE.fullmatch(page.title) and _ACCEPT_BUTTON.search(markup))
    ):
        raise FetchError("blocked", "The site answered with a request for consent, not the page.")
