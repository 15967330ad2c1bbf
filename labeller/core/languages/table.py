"""What a language's table holds. Words are in lower case, with typewriter quotes and dashes."""

from typing import TypeVar

from msgspec import Struct

Words = tuple[str, ...]
_Meaning = TypeVar("_Meaning")


class Language(Struct, frozen=True, eq=False, kw_only=True):
    """The words of one language, or of several together. A grammar caches its patterns by this object."""

    codes: Words
    """As babel and text2num name the languages."""
    locales: Words = ()
    """Where it is written. Its decimal mark and order of dates count only if these agree on them."""
    common_words: Words = ()
    """Frequent in its contracts and rare in those of the other languages, so that they show the language."""
    script: Words = ()
    """Patterns for letters that show the language, where it puts no spaces between words."""

    # Numbers
    number_stems: Words = ()
    """The pieces that its number words are made of, to find them. text2num says what they come to."""
    number_forms: dict[str, int] = {}
    """Inflected and respelt number words that text2num lacks."""
    number_links: Words = ()
    """What joins the pieces of one number."""
    articles: Words = ()
    """They mean one in front of a unit, and are mere words elsewhere."""
    scales: dict[str, int] = {}
    short_scales: dict[str, int] = {}
    """Only ever after digits."""
    false_scales: Words = ()
    """Another language's scale words that mean something else in this one, and so are not read."""
    fractions: dict[str, int] = {}
    """The word for a part, with its denominator."""
    and_a_half: Words = ()
    """After a number or its unit."""
    one_and_a_half: Words = ()
    half_year: Words = ()
    part_links: Words = ()
    """Between a fraction and what it is a fraction of."""
    decimal_words: Words = ()
    ands: Words = ()
    cents_links: Words = ()
    """Beside `ands`, between an amount and its cents."""
    ranges: Words = ()
    """Between two numbers, they make a range or a choice."""
    choices: Words = ()
    """Those of `ranges` that make a choice."""
    range_leads: Words = ()
    """After one of these, "and" makes a range."""
    change_stems: Words = ()
    """How the words start that make "from 5% to 6%" an old value and a new one."""
    signs: Words = ()
    negatives: Words = ()
    """Those of `signs` that may make a number negative."""
    changers: Words = ()
    """Other words that change the number beside them, and are not read."""
    about: Words = ()
    per: Words = ()
    rates: Words = ()
    """They may follow an amount and leave it as it is."""

    # Units
    units: dict[str, str] = {}
    """A pattern, without groups, for each unit."""
    unit_qualifiers: Words = ()
    """They may stand between a number and its unit."""
    unit_endings: Words = ()
    """Units that are written as one word with their number."""
    period_names: Words = ()
    """Units that also name a point in time, as in "year 3"."""
    currencies: dict[str, str] = {}
    currency_scales: dict[str, tuple[str, int]] = {}
    """Scales only in an amount of one currency."""
    scaled_currencies: dict[str, tuple[str, int]] = {}
    references: Words = ()
    """The number after one of these names something, and counts nothing."""

    # Dates. The names of months and weekdays come from babel.
    months: dict[str, int] = {}
    """Spellings that babel lacks."""
    ordinals: dict[str, int] = {}
    days: dict[str, int] = {}
    """Days of the month in words, beside the ordinals."""
    ordinal_endings: Words = ()
    date_links: Words = ()
    """Between a day and its month, or a month and its year."""
    date_leads: Words = ()
    date_marks: Words = ()
    """After the year, after the month, and then those after the day."""
    eras: dict[str, int] = {}
    """Each with its first year."""
    first_years: Words = ()
    """In place of the 1 of an era's first year."""
    anniversaries: Words = ()

    # The outline
    clause_words: dict[str, str] = {}
    """Each with how its clause's path starts."""
    clause_ordinals: dict[str, int] = {}
    """In place of a clause's number, with or without a word for a clause."""
    first_clauses: Words = ()
    """In place of the 1 after a word for a clause."""
    clause_references: Words = ()
    """Beside the words for clauses: the number after one of these opens no clause."""
    not_headings: Words = ()
    """As written. The number in front of one of these is a day, an amount or a citation."""
    annex_words: Words = ()
    lone_annex_words: Words = ()
    """They head an annex even with no number."""
    annex_links: Words = ()
    recitals: Words = ()
    signatures: Words = ()
    small_words: Words = ()
    """They stay in lower case in a title."""
    verbs: Words = ()
    """They show a line in capitals to be a sentence."""
    page_words: Words = ()
    page_links: Words = ()
    hyphen_links: Words = ()
    """A hyphen in front of one of these stands for the rest of a word."""
    joins_compounds: Words = ()
    """Its most common words, if it writes compounds with no hyphen."""

    # Answers, names and addresses. Patterns have no groups.
    yes_and_no: dict[str, bool] = {}
    not_stated: Words = ()
    negations: Words = ()
    company_forms: Words = ()
    """Patterns, as written."""
    legal_forms: Words = ()
    """Two names that differ in one of these are of two companies."""
    definition_leads: Words = ()
    """They stand in front of a term that is being defined."""
    name_particles: Words = ()
    """In lower case inside a person's name."""
    name_leads: Words = ()
    """They introduce a party."""
    name_abbreviations: Words = ()
    """Their point does not end a name."""
    name_titles: Words = ()
    name_links: Words = ()
    """They stand between a search term and the name that it asks for."""
    name_articles: Words = ()
    name_descriptions: Words = ()
    short_name_leads: Words = ()
    other_name_leads: Words = ()
    """Patterns."""
    street_endings: dict[str, str] = {}
    """They end the name of a street whose house number follows it. Each with its short form."""
    street_words: Words = ()
    town_links: Words = ()

    # The names of fields and columns
    field_units: dict[str, str] = {}
    field_kinds: dict[str, str] = {}
    field_endings: Words = ()
    """The last part of a compound, which says what it is."""
    file_columns: Words = ()
    contract_columns: Words = ()
    page_columns: Words = ()
    periods: dict[str, str] = {}

    # Defined terms
    defining_verbs: Words = ()
    pointing_verbs: Words = ()
    """They say where a term is defined, and not what it means."""
    linking_verbs: Words = ()
    """They define a quoted term only right after it."""
    naming_words: Words = ()
    """Before a quoted term that names what has just been said."""
    term_citations: Words = ()
    """Before quoted words that are spoken of, and not defined."""

    # Cross-references
    section_words: Words = ()
    article_words: Words = ()
    annex_plurals: Words = ()
    subdivision_words: Words = ()
    of_words: Words = ()
    """Between a cited clause and the document that it is in."""
    the_words: Words = ()
    this_words: Words = ()
    here_words: Words = ()
    """After a cited clause, they place it in this document."""
    there_words: Words = ()
    """They place it in another."""
    amended_words: Words = ()
    """They stand before the name of what an amendment changes."""
    amendment_words: Words = ()
    """What a document that changes another calls itself."""


def words(text: str) -> Words:
    """Split at spaces. An underscore is a space inside a phrase."""
    return tuple(word.replace("_", " ") for word in text.split())


def meaning(value: _Meaning, text: str) -> dict[str, _Meaning]:
    return dict.fromkeys(words(text), value)


def counted(text: str, first: int = 1) -> dict[str, int]:
    """Words for consecutive numbers, with a slash between the forms of one."""
    return {form: number for number, forms in enumerate(words(text), first) for form in forms.split("/")}
