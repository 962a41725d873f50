import pytest

from forumspider.topics.by_words import ENOUGH
from forumspider.topics.languages import LITTLE_WORDS, language_of
from forumspider.topics.terms import Vocabulary


def coverage(subject, text, language="english"):
    vocabulary = Vocabulary(subject, language)
    return vocabulary.coverage(vocabulary.features(text), [1] * len(vocabulary.terms))


@pytest.mark.parametrize(
    ("language", "subject", "text"),
    [
        ("english", "bicycle repair", "Repairing old BICYCLES"),
        ("english", "how to bake", "Baking, at last"),
        ("english", "cafe", "A café's menu"),
        ("english", "The Who", "Who has seen the band?"),
        ("english", "rtx 4090", "ＲＴＸ-4090 fans"),
        ("german", "Fahrrad", "Die Fahrräder meiner Kinder"),
        ("german", "Fahrrad Reparatur", "Fahrradreparaturen"),
        ("french", "réparation de vélos", "Reparations du vélo"),
        ("spanish", "bicicletas", "Mi bicicleta"),
        ("russian", "ремонт велосипеда", "О ремонте велосипедов"),
        ("english", "自行车修理", "请问怎么修理自行车？"),
        ("english", "面包", "我的面包日记"),
        ("english", "猫", "我的猫不吃饭"),
        ("english", "自転車の修理", "古い自転車を修理しました"),
        ("english", "パンを焼く", "パンが焼けない"),
        ("english", "うどん", "手打ちうどんの作り方"),
        ("english", "カメラ", "ｶﾒﾗの選び方"),
        ("english", "linux内核", "升级Linux内核"),
        ("english", "자전거", "자전거를 샀어요"),
    ],
)
def test_a_text_has_the_words_in_another_form(language, subject, text):
    assert coverage(subject, text, language) >= ENOUGH


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("car", "Take care of the carpet"),
        ("bread", "Lunch break"),
        ("the repair of bicycles", "The state of the nation"),
        ("天文", "今天的文章"),
        ("自転車の修理", "私の車の色"),
    ],
)
def test_a_lookalike_is_no_match(subject, text):
    assert coverage(subject, text) == 0


@pytest.mark.parametrize(
    ("titles", "language"),
    [
        (["Probleme mit der Kette", "Welche Reifen für den Winter?"], "german"),
        (["Problème avec la chaîne", "Quel pneu pour l'hiver ?"], "french"),
        (["Проблема с цепью", "Шины для зимы"], "russian"),
        (["Trouble with the chain", "Tyres for winter"], "english"),
        (["链条出问题了"], "english"),
    ],
)
def test_the_titles_tell_their_language(titles, language):
    assert language_of(titles) == language


@pytest.mark.parametrize("language", LITTLE_WORDS)
def test_every_language_has_a_stemmer(language):
    assert coverage("radio", "radio", language) == 1
