"""Untimed programmes, each given as its sentences."""

from teikei.captions import Transcript
from teikei.outline import Outline
from teikei.programmes import Programmes


def outline_of(*programmes):
    def transcript(texts):
        return Transcript(texts, None, None, [None] * len(texts), [False] * len(texts), [], "text")

    return Outline(Programmes.parse({str(number): transcript(texts) for number, texts in enumerate(programmes)}))
