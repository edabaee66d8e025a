import re

import pytest

from scripts import translations


@pytest.fixture(scope="module")
def catalogue():
    return translations.translated(translations.CATALOGUE)


def test_every_text_has_its_chinese(catalogue):
    assert translations.untranslated(catalogue) == []


def test_texts_are_found_in_templates_code_and_declarations(catalogue):
    for text in ("Skip to content", "A folder needs a name.", "Words to ignore"):
        assert re.search("[一-鿿]", catalogue[text].string)


def test_a_translation_has_the_placeholders_of_its_text(catalogue):
    def placeholders(text):
        last = text if isinstance(text, str) else text[-1]
        return set(re.findall(r"%\(\w+\)[sd]|\{\w+\}", last))

    wrong = [
        message.id
        for message in catalogue
        if message.id
        and message.string
        and placeholders(message.id) != placeholders(message.string)
    ]
    assert wrong == []
