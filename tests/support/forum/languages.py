"""An interface's words, and how it writes a time."""

from dataclasses import dataclass
from datetime import datetime, timedelta

ENGLISH_WORDS = (
    "Home|Forums|Latest|Search|Members|Help|Log in|Log out|Board|Sub-boards|Topic|Topics|Posts|"
    "Replies|Views|Last post|by|Pinned|Moved|New topic|Reply|Quote|Print|Profile|Joined|Guest|"
    "Newcomer|Regular|Old hand|wrote|Last edited|Next|Previous|Page|Latest posts|Advertisement|"
    "Today|Yesterday|Nothing here|Who is online"
)


@dataclass(frozen=True)
class Language:
    code: str
    words: str
    """In the order of ENGLISH_WORDS."""
    months: str
    day: str
    """A strftime format, in which `{month}` is the month's name and `{day}` has no leading 0."""
    clock: str = "%H:%M"
    ago: str = ""
    """Minutes, hours and days ago."""

    def dictionary(self) -> dict[str, str]:
        return dict(zip(ENGLISH_WORDS.split("|"), self.words.split("|"), strict=True))

    def date(self, at: datetime) -> str:
        return at.strftime(self.day).format(month=self.months.split()[at.month - 1], day=at.day)

    def time_ago(self, age: timedelta) -> str:
        minutes, hours, days = self.ago.split("|")
        if age.days >= 2:
            return days.format(age.days)
        count = int(age.total_seconds()) // 60
        return hours.format(count // 60) if count >= 120 else minutes.format(count)


_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_AGO = "{} minutes ago|{} hours ago|{} days ago"
ENGLISH = Language("en", ENGLISH_WORDS, _MONTHS, "{day} {month} %Y", ago=_AGO)
AMERICAN = Language("en-US", ENGLISH_WORDS, _MONTHS, "%m/%d/%Y", "%I:%M %p", _AGO)
BRITISH = Language("en-GB", ENGLISH_WORDS, _MONTHS, "%d/%m/%y", ago=_AGO)
GERMAN = Language(
    "de",
    "Startseite|Foren|Neueste|Suche|Mitglieder|Hilfe|Anmelden|Abmelden|Forum|Unterforen|Thema|"
    "Themen|Beiträge|Antworten|Zugriffe|Letzter Beitrag|von|Angeheftet|Verschoben|Neues Thema|"
    "Antworten|Zitieren|Drucken|Profil|Dabei seit|Gast|Neuling|Stammgast|Urgestein|schrieb|"
    "Zuletzt bearbeitet|Weiter|Zurück|Seite|Neue Beiträge|Anzeige|Heute|Gestern|Nichts gefunden|"
    "Wer ist online",
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "%d.%m.%Y",
    ago="vor {} Minuten|vor {} Stunden|vor {} Tagen",
)
FRENCH = Language(
    "fr",
    "Accueil|Forums|Récents|Rechercher|Membres|Aide|Connexion|Déconnexion|Forum|Sous-forums|Sujet|"
    "Sujets|Messages|Réponses|Vues|Dernier message|par|Épinglé|Déplacé|Nouveau sujet|Répondre|"
    "Citer|Imprimer|Profil|Inscription|Invité|Novice|Habitué|Vétéran|a écrit|Modifié|Suivant|"
    "Précédent|Page|Derniers messages|Publicité|Aujourd’hui|Hier|Aucun résultat|Qui est en ligne",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "{day} {month} %Y",
    ago="il y a {} minutes|il y a {} heures|il y a {} jours",
)
RUSSIAN = Language(
    "ru",
    "Главная|Форумы|Новое|Поиск|Участники|Помощь|Вход|Выход|Раздел|Подразделы|Тема|Темы|Сообщения|"
    "Ответы|Просмотры|Последнее сообщение|от|Закреплено|Перенесено|Новая тема|Ответить|Цитата|"
    "Печать|Профиль|Регистрация|Гость|Новичок|Бывалый|Старожил|писал(а)|Изменено|Далее|Назад|"
    "Страница|Свежие сообщения|Реклама|Сегодня|Вчера|Ничего нет|Кто на сайте",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "{day} {month} %Y",
    ago="{} мин. назад|{} ч. назад|{} дн. назад",
)
JAPANESE = Language(
    "ja",
    "ホーム|掲示板|新着|検索|メンバー|ヘルプ|ログイン|ログアウト|板|サブ板|トピック|トピック数|"
    "投稿数|返信数|閲覧数|最終投稿|投稿者|固定|移動済み|新規トピック|返信|引用|印刷|プロフィール|"
    "登録日|ゲスト|新人|常連|古参|さんの発言|最終編集|次へ|前へ|ページ|最近の投稿|広告|今日|昨日|"
    "見つかりません|オンライン",
    "1 2 3 4 5 6 7 8 9 10 11 12",
    "%Y年{month}月{day}日",
    ago="{}分前|{}時間前|{}日前",
)
