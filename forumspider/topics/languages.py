"""The commonest little words of some languages. They tell the language, and nothing of a topic."""

from collections import Counter
from collections.abc import Iterable

from forumspider.store.words import words

ENGLISH = "english"
# The names are those of the Snowball stemmers.
_LITTLE_WORDS = {
    ENGLISH: "a about an and any are as at be by can do does for from has have how i in is it its"
    " my not of on or s that the this to was what when where which who why will with you your",
    "arabic": "في من على إلى عن ما هل كيف مع هذا هذه أن لا",
    "danish": "af at den det en er et for har hvad hvordan ikke jeg med mit nogen og på til",
    "dutch": "bij dat de een en het hoe ik is met mijn naar niet of op te van voor wat welke",
    "finnish": "ei ja jos kanssa kuin miksi mikä missä miten mitä mutta on onko tai vai",
    "french": "à au aux avec ce comment d dans de des du en est et je l la le les ma mes mon ne ou"
    " pas pour que quel quelle qui sur un une",
    "german": "auf aus bei beim das dem den der des die ein eine einen für ich im in ist mein meine"
    " mit nach nicht oder über und vom von was welche wie zu zum zur",
    "greek": "από για δεν είναι η και με να ο σε στη στο τα την της το του",
    "hungarian": "a az egy és hogy hogyan is milyen mit nem vagy van",
    "indonesian": "apa bagaimana dan dari dengan di ini ke saya tidak untuk yang",
    "italian": "a al che come con da dei del della di e gli i il in la le mio non per quale su un"
    " una",
    "norwegian": "av den det en er et for har hva hvordan ikke jeg med mitt noen og på til å",
    "polish": "co czy dla do i jak jaki jest na nie o od po przy się to w z za",
    "portuguese": "a as com como da das de do dos e em meu minha na não no o os para por qual que"
    " um uma",
    "romanian": "care ce cu cum de din în la nu o pe pentru și un",
    "russian": "в для и из или к как какой ли мой на не о об от по после при с у что",
    "spanish": "a al como con cuál de del el en es la las los mi no para por que se sobre un una y",
    "swedish": "att av den det en ett för har hur inte jag med min och om på till vad är",
    "turkish": "bir bu da de hakkında hangi için ile mi mı nasıl ne ve",
}
LITTLE_WORDS = {name: frozenset(words(text)) for name, text in _LITTLE_WORDS.items()}
COMPOUNDING = frozenset(("danish", "dutch", "finnish", "german", "norwegian", "swedish"))
"""These write "bicycle chain" as one word."""


def language_of(texts: Iterable[str]) -> str:
    """English, unless another language's little words are commoner."""
    counts = Counter(word for text in texts for word in words(text))
    return max(LITTLE_WORDS, key=lambda name: sum(counts[word] for word in LITTLE_WORDS[name]))
