"""Markdown on the screen, and the palette's matching."""

from labeller.tui.markdown import markdown_paragraphs
from tests.screen.keyboard import reviewing
from tests.screen.samples import GUIDELINES

AWKWARD = """
## 4 Oddities
Take <Tenant> and [bold]this[/] \x1b[31m &#27;[32m, see [the form](https://example.com/form).

| Case | Label |
|---|---|
| yearly | annual |

```python
keep \x1b]8;;x it
```
"""


def test_markdown_is_rendered_and_stays_text(typed):
    (typed.root / "guidelines.md").write_text(GUIDELINES + AWKWARD)
    with reviewing(typed) as screen:
        screen.press("g")
        for words in ("<Tenant>", "[bold]this[/] ␛[31m", "the form (https://example.com/form)", "keep ␛]8"):
            assert words in screen
        assert any(line.split()[1:3] == ["yearly", "annual"] for line in screen.lines)
        assert "\x1b" not in screen
        assert "##" not in screen
        assert not any(segment.style.link for strip in screen.strips for segment in strip if segment.style)


def test_a_long_list_is_rendered_item_by_item_and_searched_without_its_marks():
    paragraphs = markdown_paragraphs("".join(f"- item **{n}** was\n  changed\n" for n in range(50)))
    assert [each.text for each in paragraphs] == [f"item {n} was changed" for n in range(50)]
    assert len(paragraphs[7].rows(40)) == 1


def test_the_palette_matches_letters_in_order_and_words_in_any(typed):
    with reviewing(typed) as screen:
        assert "▶ Read the changelog" in screen.type(":chnglg")
        assert "▶ Next document" in screen.press("escape").type(":doc next")
