from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import teikei
from orchestration.services.demo import SAMPLE
from teikei.chapters.cohesion import MOST_USES, window_cosines
from tests.chapters.conftest import CRAFTS, ITEM_SECONDS, magazine, write_srt


def chapters_of(tmp_path, lines):
    return teikei.find_chapters(write_srt(tmp_path / "programme.srt", lines))


def test_each_item_starts_where_its_subject_does_and_is_titled_by_it(crafts):
    *items, credits = teikei.find_chapters(crafts)
    assert [(item["start"], item["sort"]) for item in items] == [(n * ITEM_SECONDS, "item") for n in range(3)]
    assert all(craft[0] in item["title"] for craft, item in zip(CRAFTS, items, strict=True))
    assert (credits["sort"], credits["title"]) == ("credits", None)


@pytest.mark.parametrize(
    ("ending", "sorts"),
    [
        (["＜次回は、金沢の金箔を訪ねます。＞", "＜お楽しみに。＞"], ["preview"]),
        (["＜来週は、金沢の金箔です。＞", "日本語字幕 汐見 太郎"], ["preview", "credits"]),
        (["番組のDVDを抽選で10名様にプレゼントいたします。"], ["preview"]),
        (["来週は、雨が降るのかな。", "次回の会議には出るよ。"], []),
    ],
)
def test_what_follows_the_last_item(tmp_path, ending, sorts):
    found = chapters_of(tmp_path, magazine(ending=ending))
    assert [chapter["sort"] for chapter in found] == ["item"] * 3 + sorts


def test_a_theme_song_is_an_opening(tmp_path):
    song = [
        (8 * line, f"「{word}の向こうへ」")
        for line, word in enumerate(["青空", "夕日", "星空", "草原", "雨雲", "山並"])
    ]
    found = chapters_of(tmp_path, song + [(start + 60, text) for start, text in magazine()])
    assert [(chapter["start"], chapter["sort"]) for chapter in found[:2]] == [(0, "opening"), (60, "item")]


def test_text_with_no_times_is_divided_by_its_sentences(tmp_path):
    (path := tmp_path / "plain.txt").write_text("\n".join(text for _, text in magazine()), "utf-8")
    found = teikei.find_chapters(path)
    assert {(chapter["start"], chapter["end"]) for chapter in found} == {(None, None)}
    assert [chapter["first_sentence"] for chapter in found] == [1, 57, 113]


@pytest.mark.parametrize("text", ["はい。", "豆腐。", "日本語字幕 汐見 太郎"])
def test_a_single_line_is_one_chapter(tmp_path, text):
    assert [(one["start"], one["end"]) for one in chapters_of(tmp_path, [(3, text)])] == [(3, 7.5)]


def test_chapters_tile_a_programme_and_are_the_same_in_any_batch(crafts):
    files = [*sorted(SAMPLE.glob("*/*0[12].srt")), crafts]
    alone = [teikei.find_chapters(file) for file in files]
    assert teikei.find_chapters(files) == [chapter for own in alone for chapter in own]
    for file, own in zip(files, alone, strict=True):
        assert (own[0]["first_sentence"], own[-1]["last_sentence"]) == (1, len(teikei.read_sentences(file)))
        for one, following in pairwise(own):
            assert one["last_sentence"] + 1 == following["first_sentence"]
            assert one["start"] <= one["end"] <= following["start"]


@pytest.mark.parametrize("seed", range(5))
def test_sliding_cosines_are_those_of_each_pair_of_windows(seed):
    random = np.random.default_rng(seed)
    words = random.integers(0, 12, 200)
    weight_of = random.integers(0, 40, 12)
    edges = np.sort(np.sort(random.integers(0, 201, (60, 3)), axis=1), axis=0)

    def cosine(first, middle, end):
        left, right = (Counter(part.tolist()) for part in (words[first:middle], words[middle:end]))
        a, b = (np.array([min(side[word], MOST_USES) for word in range(12)]) * weight_of**0.5 for side in (left, right))
        return a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1)

    assert window_cosines(words, weight_of[words], edges) == pytest.approx([cosine(*row) for row in edges])
