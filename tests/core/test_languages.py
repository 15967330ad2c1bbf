import subprocess
import sys

import pytest

from labeller.core.errors import Unreadable
from labeller.core.field_types.base import read_value
from labeller.core.languages import CODES, table
from labeller.core.values import Conventions
from labeller.core.values.date_words import date_words
from tests.core.test_dates import DATE, PROSE, mentioned


@pytest.mark.parametrize("code", CODES)
def test_a_text_shows_its_language(code):
    assert Conventions.of_text(PROSE[code]).written_in == (code,)


def test_no_common_word_or_month_belongs_two_ways():
    common = [word for code in CODES for word in table(code).common_words]
    assert len(common) == len(set(common))
    months = {each for code in CODES for each in date_words(table(code)).months.items()}
    assert len(months) == len(dict(months))


def test_foreign_names_do_not_make_a_language():
    names = " Ludwig von der Aue et al. of El Paso, Los Angeles, and Banca di Roma, at par. "
    assert Conventions.of_text(PROSE["en"] + names).written_in == ("en",)


def test_a_translation_far_behind_the_original_counts():
    text = (PROSE["en"] + "\n") * 2000 + (PROSE["fr"] + "\n") * 300 + "15 août 2025 / 16 August 2025"
    assert mentioned(text) == ["2025-08-15", "2025-08-16"]


def test_a_month_is_not_read_in_a_language_that_the_document_is_not_in():
    words = " 2 set 2025, 3 out 2025, 4 Mai 2025"
    assert mentioned(PROSE["en"] + words, "it_IT") == []
    assert mentioned(PROSE["it"] + words) == ["2025-09-02"]


def test_a_value_may_be_in_the_language_of_its_document_or_locale_or_in_english_or_german():
    english = Conventions.of_text(PROSE["en"])
    assert read_value(DATE, "4. März 2025", english) == "2025-03-04"
    assert read_value(DATE, "4 March 2025", Conventions.of_text(PROSE["fr"])) == "2025-03-04"
    assert read_value(DATE, "4 mars 2025", Conventions.of_locale("fr_FR").or_else(english)) == "2025-03-04"
    with pytest.raises(Unreadable):
        read_value(DATE, "4 mars 2025", english)


@pytest.mark.parametrize(
    ("locale", "mark"), [("es_PE", "."), ("es_ES", ","), ("en_ZA", ","), ("de-ch", "."), ("xx_YY", None)]
)
def test_a_locale_has_its_own_decimal_mark(locale, mark):
    assert Conventions.of_locale(locale).decimal == mark


def test_spanish_alone_does_not_say_which_mark_is_decimal():
    assert Conventions.of_text(PROSE["es"]).decimal is None
    assert Conventions.of_text(PROSE["fr"]).decimal == ","


def test_the_screen_starts_without_the_language_libraries():
    code = "import sys, labeller.tui.app; print({'babel', 'text_to_num'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
