"""What a column's name says about it.

A name is read as words: whose column it is (the review's, the author's, the reply's...) and what
it holds (text, a date, a name...). Any other word, as in "reviewDateOfExperience", counts against it.
"""

import re
import unicodedata
from functools import lru_cache

STRONG = 3.0
"""The score of a name that plainly says what its column is."""

# Spelled without accents. Beyond English: German, Dutch, Nordic, Romance, Polish, Turkish,
# Indonesian, Russian, Chinese, Japanese and Korean.
_SPELLINGS = {
    # Whose column it is.
    "review": "review reviews rezension beoordeling recensie anmeldelse omdome omtale resena avis"
    " recensione recensao avaliacao opinion opiniao opinia recenzja ulasan отзыв отзыва レビュー 口コミ"
    " 리뷰",
    "bewertung": "bewertung bewertungs valoracion evaluation evaluacion 评价 評價",
    "author": "author reviewer user username consumer customer profile guest client buyer nickname member"
    " autor auteur autore verfasser kunde klant cliente usuario utilisateur utente benutzer nutzer by автор"
    " пользователь 作者 用户 昵称 投稿者 작성자",
    "reply": "reply replies response answer antwort antwoord reactie respuesta reponse risposta resposta"
    " svar odpowiedz balasan ответ 回复 返信 답변",
    "product": "product item listing produkt producto produit prodotto produto artikel товар 商品 产品",
    "business": "business company place hotel restaurant store shop app package unit venue firma"
    " unternehmen empresa entreprise azienda bedrijf negocio",
    # What it holds.
    "text": "text body content comment comments feedback testimonial texte texto testo tekst inhalt"
    " kommentar comentario comentarios commentaire commento contenu contenido conteudo komentarz tresc"
    " opmerking yorum komentar текст комментарий 内容 內容 评论 評論 正文 本文 コメント 내용",
    "side": "pros cons positive negative liked disliked dislike advantages disadvantages positiv negativ"
    " vorteile nachteile avantages inconvenients positivo negativo достоинства недостатки",
    "prose": "description message caption snippet remarks notes details beschreibung descripcion",
    "title": "title headline heading header titel titulo titre titolo tytul tittel rubrik uberschrift"
    " baslik judul заголовок 标题 標題 タイトル 제목",
    "summary": "summary subject betreff asunto",
    "rating": "rating ratings stars star rate sterne sterren estrellas estrelas etoiles stelle stjerner"
    " puntuacion calificacion classificacao pontuacao valutazione voto punteggio ocena betyg cijfer"
    " waardering puan bintang оценка рейтинг 评级 评分 評分 星级 評価 평점 별점",
    "score": "score overall note nota grade nps csat",
    "date": "date dates datum fecha data dato tarih tanggal дата 日期 日付 投稿日 날짜 작성일 time"
    " timestamp datetime at when 时间 時間",
    "published": "published publish created create creation posted submitted submit submission written"
    " reviewed publication publicacion erstellt 发表 发布",
    "edited": "edited edit updated update modified modification",
    "id": "id uuid guid",
    "name": "name nom nombre nome naam navn namn nama имя 名前 名称",
    "url": "url link permalink href uri enlace lien",
    "helpful": "helpful helpfulness useful likes like thumbs upvotes",
    "votes": "vote votes",
    "count": "count numerator sum",
    "verified": "verified verification",
    "site": "site domain website identifying",
    "source": "source platform origin",
    "asin": "asin sku handle",
    "owner": "owner developer merchant seller management host",
    "parent": "parent",
    "total": "total",
    # Words that change nothing.
    "": "the of de del la du des di do da der van d l on and from is up utc iso unix epoch since millis ms"
    " value main full original display purchase last page five out your properties attributes im seconds",
    # Words that mark a column as something else.
    "other": "average avg mean aggregate scraped crawled fetched imported exported experience experienced"
    " visit visited stay travel order version image img images photo photos picture avatar email phone"
    " number num denominator translated translation language lang country location address type status"
    " length sentiment predicted quantity qty price age index rank priority level year month day days week"
    " unnamed funny cool no nr category label device seen first nationality city played tags",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}

# The sets of meanings that name each field, with their scores. "review" may be added to any.
_NAMES: dict[str, dict[str, float]] = {
    "text": {"text": 3, "review": 3, "bewertung": 2, "prose": 2, "author text": 2.5, "text prose": 3,
             "text published": 3, "product text": 2},
    "side": {"side": 3, "side text": 3},  # half of the text
    "title": {"title": 3, "summary": 2.5, "text title": 3},
    "rating": {"rating": 3, "score": 3, "rating score": 3, "bewertung": 3, "author rating": 2.5,
               "author score": 2.5, "rating count": 0.5, "review": 1.5, "rating published": 3,
               "product rating": 2},
    "date": {"date": 3, "published": 3, "date published": 3, "bewertung date": 3, "date text": 2,
             "date rating": 2, "date published text": 2},
    "edited": {"edited": 3, "date edited": 3},
    "author": {"author": 3, "author name": 3.5, "author title": 3, "author published": 3, "name": 2,
               "author id": 1.5},
    "source_id": {"id": 3, "id text": 2},
    "product": {"product": 3, "asin": 3.5, "product id": 3.5, "product asin": 3.25, "product name": 2.75,
                "product title": 2.5, "parent asin": 2, "business id": 1, "parent name": 1,
                "parent title": 0.75},
    "url": {"url": 2},
    "helpful": {"helpful": 3, "helpful count": 3, "helpful votes": 3, "helpful votes count": 3, "votes": 2,
                "votes count": 2.5},
    "verified": {"verified": 3, "author verified": 1},
    "reply": {"reply": 3, "reply text": 3.5, "reply prose": 3.5, "owner text": 3},
    "site": {"site": 4, "business site": 4, "business site name": 4, "business name": 3, "business": 2.5,
             "business title": 2.5, "site url": 3},
    "source": {"source": 3, "source name": 2, "site": 1},
}  # fmt: skip
_PATTERNS = [
    (field, frozenset(meanings.split()), score)
    for field, names in _NAMES.items()
    for meanings, score in names.items()
]
_QUESTION_SCORE = 2.25  # above "remarks", but too little to make its row the header
_REVIEW_BONUS = 0.5
_UNKNOWN_WORD_COST = 1.0
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+|\d+")
_REMARK = re.compile(
    r"\(.*?\)|\[.*?\]|\b[01] ?(?:-|to) ?\d+|(?:/|out of) ?(?:5|10)\b|\.(?:label|\$\w+)$", re.I
)
_PLAY_API = re.compile(r"^comments[./]\d[./](?:user|(developer))Comment")
# A survey's columns are called by their questions.
_QUESTION = re.compile(r"\?|^(?:how|what|why|please|tell|rate|any|on a scale)\b.* .* ", re.I)
_ASKS_FOR = {
    "rating": re.compile(r"\b(?:rat(?:e|ing)|stars|satisf|recommend|likely|scale|experience)", re.I),
    "text": re.compile(r"\b(?:comment|feedback|review|reason|why|tell|suggest|improve|describe)", re.I),
    "side": re.compile(r"\byou (?:dis|not )?like\b(?! to| us)|\bdidn.t you like", re.I),
}
_LATIN_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_LONGEST_NAME = 120


def compact(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


@lru_cache(maxsize=20_000)
def meanings(name: str) -> frozenset[str]:
    """Each word's meaning, or "?word" for one we do not know."""
    name = _PLAY_API.sub(lambda comment: "reply" if comment[1] else "review", name)
    letters = unicodedata.normalize("NFKD", _REMARK.sub(" ", name[:_LONGEST_NAME]))
    plain = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", letters))
    found: set[str] = set()
    for word in _WORD.findall(plain):
        found.update(_split(word.lower()) or ["?" + word.lower()])
    return frozenset(found - {""})


def scores(name: str) -> dict[str, float]:
    """The fields that a column of this name could be."""
    words = meanings(name)
    if words == {"product", "review"}:
        return {"text": 2}
    if "reply" in words:
        words -= {"owner", "business", "?0"}
    unknown = {word for word in words if word.startswith("?")}
    known = words - unknown
    found: dict[str, float] = {}
    for field, pattern, base in _PATTERNS:
        if pattern in (known, known - {"review"}):
            score = base + _REVIEW_BONUS * (pattern != known) - _UNKNOWN_WORD_COST * len(unknown)
            if score > found.get(field, 0):
                found[field] = score
    if _QUESTION.search(name[:_LONGEST_NAME]):
        asked = {field: _QUESTION_SCORE for field, asks in _ASKS_FOR.items() if asks.search(name)}
        return asked | {field: score for field, score in found.items() if score > _QUESTION_SCORE}
    return found


def _split(word: str) -> list[str] | None:
    """The meanings in a word that may be several run together, as in "REVIEWTEXT"."""
    if word in _MEANINGS:
        return [_MEANINGS[word]]
    for end in range(min(len(word) - 2, 15), 1, -1):
        if word[:end] in _MEANINGS and len(word) <= 40 and (rest := _split(word[end:])):
            return [_MEANINGS[word[:end]], *rest]
    return None


def stated_day_first(name: str) -> bool | None:
    """For a header such as "Date (DD/MM/YYYY)"."""
    order = re.search(r"\b(?:(dd|tt|jj)\Wmm|mm\Wdd)\W[yja]{2}", name, re.I)
    return bool(order[1]) if order else None
