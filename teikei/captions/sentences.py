"""Builds timed sentences from cues."""

import re
from dataclasses import dataclass
from itertools import compress
from operator import itemgetter

from teikei.captions.brackets import is_narrator
from teikei.captions.cleaning import clean
from teikei.captions.cues import Card, Cues
from teikei.captions.endings import POLITE, QUOTING, Style
from teikei.captions.marks import (
    CUE,
    CUT,
    GOES_ON,
    MAY_GO_ON,
    NARRATION,
    NARRATION_END,
    SPEAKER,
    TURN,
    UNCLOSED_NARRATION,
)

# No spoken sentence is this long: past it, the end of a cue ends the sentence.
_RUN_ON_CHARS = 300
# The longest pause that a sentence outlasts when only its reopened brackets say that it goes on.
_REOPENED_SECONDS = 3

_STOPS = "。！？!?‼⁉"
_CLOSE = "」』〞〟”)）"
_NEEDLESS_CUT = re.compile(
    rf"{CUT}(?:(?=[{_STOPS}…‥{_CLOSE}])(?<=[{_STOPS}].)|(?<=[{_STOPS[1:]}].)(?=[はがをにのとで、]|[ \n]?{QUOTING}))"
)
# The stops inside a short quotation cut nothing.
_OPEN = "「『〝“(（"
_QUOTED = rf"[^{_OPEN}{_CLOSE}\x03-\x07]"
_QUOTATION = re.compile(rf"[{_OPEN}](?=[^{_CLOSE}{CUT}]{{0,60}}+{CUT}){_QUOTED}{{1,80}}+[{_CLOSE}]")
_CLOSED_STOP = re.compile(
    rf"[…‥{_CLOSE}](?<=[{_STOPS}].)[…‥{_CLOSE}]{{0,3}}+"
    rf"(?:(?=[ \n\x00\x01「『])|(?<=。.)(?![ぁ-ん、。]))(?![ \n]?{QUOTING})"
)
_PERIOD = re.compile(
    r"\.(?<=[^.\d]\.)(?<!\b[A-Za-z]\.)(?<!M[rs]\.)(?<!Dr\.)(?<!Mrs\.)(?:(?=[\n\x00\x01]| [A-Z])"
    r"|(?<=[ぁ-ヺ一-鿿]\.)(?<![一二三四五六七八九十]\.)(?![.A-Za-z0-9]))"
)
_POLITE_STOP = re.compile(
    rf"{POLITE}(?:か?(?=[ \n][^\x00-\x02]{{4}})|[かねよ]{{1,2}}(?=[ \n][^\x00-\x02]{{8}}))(?!.{QUOTING})", re.S
)

# A break is nothing where the words on its two sides belong together, and a space everywhere else.
# A tab stands for the break between two cues: a longer pause, which fewer words bridge.
_TIGHT_BREAK = re.compile(
    r"[\n\t](?:(?<=[がをにのなたるいうくすつぬぶむぐ、。「『〝“・（].)(?<![すただん]が.)(?<!はい.)(?<![まで]す.)"
    r"(?<![まで]した.)(?<![まで]しょう.)(?<![だ下]さい.)(?<!もの.)"
    r"|(?<=[はとでもへやて]\n)|(?<=[んい]だ.)(?<![ぁ-ん]..[\n\t])"
    r"|(?=[、。」』〞〟”）をがにのへ]|で[すし]|だった|だろ|し[てたま]|す[るれ]|さ[れせ]|ま[しすせ]|って|と[いし])"
    r"|(?<=[」』〞〟”）].)(?=[ぁ-ん]))",
    re.S,
)
_MARKS = re.compile("[\x01-\x08]")
_WORD = re.compile(r"[^\W_ー]")
_WORDLESS = re.compile(rf"{CUE}(?:[^\w{CUE}]|[_ー])*+(?={CUE})")


@dataclass(frozen=True, slots=True)
class Transcript:
    """A programme's sentences as columns. Times are seconds, and None for plain text."""

    texts: list[str]
    starts: list[float] | None
    ends: list[float] | None
    speakers: list[str | None]
    narration: list[bool]
    warnings: list[str]
    format: str


def build_sentences(cues: Cues) -> Transcript:
    text = clean(cues.texts)
    style = Style.of(text)
    rows = _gather(_cut(text, style).split(CUE)[1:-1], cues, style)
    if cues.cards:
        rows = sorted(rows + _card_rows(cues.cards), key=itemgetter(1))
    joined, starts, ends, speakers, narration = (list(map(itemgetter(field), rows)) for field in range(5))
    text = _TIGHT_BREAK.sub("", CUE.join(["", *joined, ""])).replace("\n", " ").replace("\t", " ")
    texts = text.split(CUE)[1:-1]
    if _WORDLESS.search(text):
        spoken = list(map(_WORD.search, texts))
        texts, starts, ends, speakers, narration = (
            list(compress(column, spoken)) for column in (texts, starts, ends, speakers, narration)
        )
    if not cues.timed:
        return Transcript(texts, None, None, speakers, narration, cues.warnings, cues.format)
    return Transcript(texts, starts, ends, speakers, narration, cues.warnings, cues.format)


def _cut(text: str, style: Style) -> str:
    """Put a CUT after each sentence that ends visibly."""
    for stop in _STOPS:
        text = text.replace(stop, stop + CUT)
    text = _QUOTATION.sub(lambda match: match[0].replace(CUT, ""), _NEEDLESS_CUT.sub("", text))
    text = _PERIOD.sub("." + CUT, _CLOSED_STOP.sub(_then_cut, text))
    return text if style.has_full_stops else _POLITE_STOP.sub(_then_cut, text)


def _then_cut(match: re.Match[str]) -> str:
    return match[0] + CUT


_Row = tuple[str, float, float, str | None, bool]


def _card_rows(cards: list[Card]) -> list[_Row]:
    """A card is one sentence, with a space between its lines unless a name is broken at its dot."""
    texts = clean([card.text for card in cards]).replace("・\n", "・").split(CUE)[1:-1]
    return [
        (" ".join(_MARKS.sub(" ", text).split()), card.start, card.end, None, False)
        for card, text in zip(cards, texts, strict=True)
    ]


def _gather(cue_texts: list[str], cues: Cues, style: Style) -> list[_Row]:
    """Walk the pieces of each cue, keeping track of who speaks and whether a sentence is under way."""
    rows: list[_Row] = []
    speaker: str | None = None
    bracket = ""  # The mark that opened the narration we are in.
    narrator = under_way = marked = reopened = False
    last_end = 0.0
    for cue, start, end in zip(cue_texts, cues.starts, cues.ends, strict=True):
        if not cue:
            under_way = under_way and cues.timed  # In plain text a blank line ends a paragraph.
            continue
        if under_way:
            so_far, pause = rows[-1][0], start - last_end
            under_way = len(so_far) < _RUN_ON_CHARS and (
                pause <= _REOPENED_SECONDS if reopened else style.goes_on(so_far, marked, pause, cue)
            )
        if not (under_way or marked):
            speaker, narrator = None, False
            if bracket == UNCLOSED_NARRATION:
                bracket = ""
        last_end = end
        marked, reopened = GOES_ON in cue, MAY_GO_ON in cue
        if marked:
            cue = cue.replace(GOES_ON, "")
        if reopened:
            cue = cue.replace(MAY_GO_ON, "")
        after_text = just_named = False
        for piece in cue.split(CUT):
            if after_text:
                under_way = after_text = False
            if not piece or not (piece := piece.strip()):
                continue
            if piece >= " ":
                if under_way:
                    so_far, first, last, voice, narrated = rows[-1]
                    rows[-1] = (f"{so_far}\t{piece}", first, end if end > last else last, voice, narrated)
                else:
                    rows.append((piece, start, end, speaker, narrator or bracket != ""))
                under_way = after_text = True
                just_named = False
            elif piece[0] == SPEAKER:
                if piece[1:] != speaker:
                    speaker = piece[1:] or None
                    under_way, narrator = False, is_narrator(piece[1:])
                just_named = True
            elif piece == TURN:
                under_way = False
                if not just_named:
                    speaker, narrator = None, False
            elif piece == NARRATION_END:
                under_way, bracket = False, ""
            elif piece in (NARRATION, UNCLOSED_NARRATION):
                under_way = under_way and bracket != ""
                bracket = piece
                if not (just_named or under_way):
                    speaker = None
    return rows
