"""Runs the manual's examples in Python. The blocks of a page share their names."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def blocks_of(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


PAGES = [page for page in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")]) if blocks_of(page)]


def run(blocks):
    names = {}
    for block in blocks:
        exec(block, names)
    assert "kjit" in names


def test_the_examples_that_need_no_gpu(monkeypatch):
    monkeypatch.chdir(ROOT)
    run(block for block in blocks_of(ROOT / "docs/python.md") if not re.search(r"\b(torch|cupy|jax)\b", block))


@pytest.mark.gpu
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_all_the_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    run(blocks_of(page))
