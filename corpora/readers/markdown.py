"""Markdown: the words as they are shown. Blocks of code are boilerplate, and front matter is metadata."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from corpora.base import limits
from corpora.readers import streaming
from corpora.readers.items import Item, RawText, ReadOptions, clean_metadata
from corpora.readers.markup import html_events, without_controls
from corpora.readers.source import Source
from corpora.readers.web import block_paragraphs, html_blocks

FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n((?:#.*\n)*[\w-]+ ?[:=](?s:.{0,20000}?))\n(?:\1|\.\.\.) *(?:\n|$)"
)
# What dialects add: a heading's id, a callout's kind, formulas on lines of their own, and templates' tags.
_UNSHOWN = re.compile(
    r"(?m) \{[#.][\w .#-]+\}$|(?<=^> )\[!\w+\]|^\$\$[^$]+\$\$$|\{\{[<%][^{}]*\}\}|\{%[^{}]*%\}"
)


def read_markdown(source: Source, options: ReadOptions) -> Iterator[Item]:
    text = without_controls(streaming.whole(source, options, limits.MARKUP_BYTES))
    fields = _fields(*front.groups()) if (front := FRONT_MATTER.match(text)) else {}
    page = _renderer().render(_UNSHOWN.sub("", text[front.end() :] if front and fields else text))
    blocks = html_blocks(html_events(source, page), {})
    paragraphs = block_paragraphs(((block, not block.furniture) for block in blocks), options)
    yield RawText(source.name, clean_metadata(fields.items()), paragraphs)


def _fields(fence: str, front_matter: str) -> dict[str, str]:
    import yaml

    try:
        # The base loader keeps every value as it was typed: the language "no" does not become false.
        fields = yaml.load(front_matter, yaml.BaseLoader) if fence == "---" else tomllib.loads(front_matter)
    except (yaml.YAMLError, ValueError, RecursionError):
        # Typed by hand, as in "title: Rain: a history".
        fields = dict(re.findall(r"(?m)^([\w-]+) ?[:=] *(.*)", front_matter))
    if not isinstance(fields, dict):
        return {}
    return {
        key: ", ".join(str(part) for part in parts if not isinstance(part, list | dict))
        for key, value in fields.items()
        for parts in [value[: limits.METADATA_FIELDS] if isinstance(value, list) else [value]]
    }


@cache
def _renderer() -> Any:
    from markdown_it import MarkdownIt
    from markdown_it.common.utils import escapeHtml
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    # Writers indent their paragraphs more often than their code.
    renderer = (
        MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"]).disable("code")
    )
    renderer.add_render_rule(
        "fence", lambda _, tokens, at, *__: f"<aside><pre>{escapeHtml(tokens[at].content)}</pre></aside>"
    )
    return renderer.use(footnote_plugin, always_match_refs=True).use(tasklists_plugin)
