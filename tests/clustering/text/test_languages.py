import pytest

import clustering
from clustering.text.languages import LANGUAGES

# A query, three results on each of two topics, and a word of each topic's label.
LISTS = {
    "de": (
        "Bank",
        """Die Zinsen der Bank sind gestiegen, und der Kredit wird teurer
        Ein Kredit von der Bank ist auch ohne Bürgen möglich
        Wer bei der Bank Kredite aufnimmt, zahlt dafür Zinsen
        Eine Bank für den Garten wird aus Holz gebaut
        In den Gärten steht oft eine Bank aus Eiche
        Das Holz der Bank im Garten muss man ölen""",
        ("Kredit", "Garten"),
    ),
    "fr": (
        "avocat",
        """L'avocat plaide devant le tribunal pour son client
        Un avocat est commis par le tribunal dans cette affaire
        Les honoraires que le client verse à un avocat au tribunal
        Une salade avec un avocat et du citron
        Les salades à l'avocat sont meilleures avec des crevettes
        Couper un avocat pour la salade, puis ajouter le citron""",
        ("Tribunal", "Salade"),
    ),
    "es": (
        "vela",
        """El barco de vela sale del puerto con el viento
        Los barcos de vela compiten en una regata
        Cómo izar la vela de un barco cuando hay viento
        Una vela de cera para la mesa
        La cera de la vela se derrite con la llama
        Hacer una vela con cera de abeja es muy fácil""",
        ("Barco", "cera"),
    ),
    "ru": (
        "ключ",
        """Ключ от замка застрял в двери и не выходит
        Как открыть замки, если ключ остался за дверью
        Новый ключ для замка можно заказать у мастера
        Ключ для шифрования хранится на сервере
        При шифровании открытый ключ известен всем
        Длина, которую имеет ключ, важна для шифрования""",
        ("амк", "ифровани"),
    ),
    "ja": (
        "アップル",
        """アップルのパソコンは画面がきれいです
        新しいパソコンをアップルが発表しました
        アップルのパソコンを修理に出すには
        アップルを使ったケーキのレシピです
        ケーキにはアップルとシナモンが合います
        オーブンで焼くアップルのケーキ""",
        ("パソコン", "ケーキ"),
    ),
    "ko": (
        "사과",
        """사과 농장에서 수확이 시작되었다
        농장의 사과 가격이 올랐다
        사과 농장을 찾는 관광객
        대통령이 국민에게 사과 했다
        사과 요구를 받은 대통령은 침묵했다
        대통령의 사과 발표""",
        ("농장", "대통령"),
    ),
}


@pytest.mark.parametrize("language", LISTS)
def test_a_language_is_detected_and_gives_its_topics(language):
    query, text, words = LISTS[language]
    result = clustering.cluster([line.strip() for line in text.splitlines()], query)
    assert result.language == language
    folders = sorted(result.clusters, key=lambda folder: folder.docs)
    assert [folder.docs for folder in folders] == [[0, 1, 2], [3, 4, 5]]
    for folder, word in zip(folders, words, strict=True):
        assert word.lower() in folder.label.lower()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_language_can_be_set(language):
    result = clustering.cluster(
        ["jazz piano", "jazz trio", "rugby cup", "rugby"], language=language
    )
    assert result.language == language
    assert sorted(folder.docs for folder in result.clusters) == [[0, 1], [2, 3]]


def test_english_keywords_are_not_taken_for_another_language():
    titles = ["Los Angeles hotels", "Las Vegas casino", "El Paso weather", "Die cast cars"]
    assert clustering.cluster(titles).language == "en"


def test_words_that_wide_stop_lists_drop_can_name_a_folder():
    texts = ["fire drills", "fire alarms", "computer repair", "computer games"]
    assert {folder.label for folder in clustering.cluster(texts).clusters} == {"Fire", "Computer"}
