"""Finds a page's main text among its menus, banners and comments."""

import trafilatura
from lxml import etree

from folkmark import limits
from folkmark.formats.markup import HIDDEN, parse_html, visible_text, without_controls


def main_text(markup: str) -> str:
    root = parse_html(markup)
    etree.strip_elements(root, *HIDDEN, with_tail=False)
    text = trafilatura.extract(root, fast=True, include_comments=False) or ""
    if len(text) < 200:
        return visible_text(root)
    return without_controls(text.replace("\n", "\n\n")[: limits.PAGE_TEXT_LENGTH])
