import pytest

from teikei.captions import read_captions
from teikei.outline import Outline
from teikei.passages.candidates import Candidates, candidate_marks
from teikei.passages.keys import spell_name
from teikei.passages.model import PassageModel
from teikei.programmes import Programmes


def names(text, kind="place", listed=()):
    outline = Outline(Programmes.parse({"a": read_captions(text.encode(), "a.txt")}))
    keys = Candidates(outline, PassageModel(kind=kind, marks=candidate_marks(kind, "default"), names=listed)).keys
    return [spell_name(outline, keys, key) for key in range(len(keys.ends))]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("山の中腹に清水寺があります。", "清水寺"),
        ("静岡県掛川市。", "静岡県掛川市"),
        ("旧島津氏玉里邸庭園を歩きます。", "旧島津氏玉里邸庭園"),
        ("入り江の港町 オンフルール。", "オンフルール"),
        ("対岸にはル・アーブルが見えます。", "ル・アーブル"),
        ("愛知県あま市。", "愛知県あま市"),
        ("源七のふるさと茨城県鹿嶋市。", "茨城県鹿嶋市"),
        ("隣町かつらぎ町へ向かいます。", "かつらぎ町"),
        ("長野市 松代。", "長野市 松代"),
        ("函館周辺は雪です。", "函館"),
        ("船は音戸の瀬戸を抜けます。", "音戸の瀬戸"),
        ("路地の奥の〝鮨 汐見〞です。", "鮨 汐見"),
        ("天國は天ぷらの店です。", "天國"),
    ],
)
def test_a_place_is_one_whole_key(text, name):
    assert name in names(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("船大工の浜田源七さんたちです。", "浜田源七"),
        ("藩主松平容保が来ました。", "松平容保"),
        ("幕臣の勝 海舟です。", "勝 海舟"),
        ("作曲家の滝 廉太郎です。", "滝 廉太郎"),
        ("工女の佐藤 英です。", "佐藤 英"),
        ("左近の三女 玉。", "玉"),
        ("城には八重姫がいました。", "八重姫"),
    ],
)
def test_a_person_is_one_whole_key(text, name):
    assert name in names(text, "person")


def test_two_given_names_are_not_one():
    assert "山川 浩 健次郎" not in names("山川 浩 健次郎兄弟が書きました。", "person")


def test_common_nouns_are_keys_only_for_a_users_own_kind():
    assert names("鍋で大根を煮ます。") == []
    assert names("鍋で大根を煮ます。", "dish") == ["鍋", "大根"]


def test_a_listed_name_is_a_key_however_it_is_split():
    text = "今日は ゆうひが見える丘 に来ました。"
    assert "ゆうひが見える丘" not in names(text)
    assert "ゆうひが見える丘" in names(text, listed=["ゆうひが見える丘"])


def test_a_sentence_that_trails_off_has_a_nameless_key():
    assert "" in names("町の外れに建っているのが…")
