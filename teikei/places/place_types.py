"""The sort of a place, from how its name ends or from what the captions call it."""

import re
from collections import Counter
from functools import lru_cache

from teikei.spelling import fold

# The longest ending decides: 城 is a castle, but 城下町 an area.
_ENDINGS = {
    "area": "都 府 県 市 区 町 村 郡 州 省 国 藩 郷 里 荘園 地方 地区 地域 集落 城下 城下町 街 商店街 横丁 界隈 宿 "
    "宿場 丁目 温泉 温泉郷 タウン シティ ビレッジ ヴィレッジ",
    "temple": "寺 院 寺院 堂 庵 坊 大仏 観音 不動 不動尊 大師 弁天 帝釈天 地蔵 地蔵尊 薬師 御坊 別院 "
    "伽藍 五重塔 三重塔 教会 聖堂 天主堂 礼拝堂 モスク 僧院 パゴダ 山門 天后宮",
    "shrine": "神社 神宮 大社 宮 八幡 天神 稲荷 明神 権現 社 祠 鳥居 本殿 拝殿 社殿",
    "castle": "城 城跡 城址 城趾 城郭 天守 天守閣 本丸 二の丸 三の丸 丸跡 櫓 砦 砦跡 要塞 グスク 宮殿 城公園",
    "site": "跡 址 跡地 遺跡 史跡 旧跡 古墳 古墳群 貝塚 塚 墓 墓所 墓地 霊園 廟 廟所 霊屋 陵 碑 像 供養塔 古戦場 "
    "邸 屋敷 旧宅 住宅 旧居 生家 住まい 邸宅 の家 生誕地 誕生地 の地 御所 離宮 御殿 殿 第 陣屋 本陣 陣 館跡 居館 "
    "奉行所 代官所 番所 関所 の関 台場 砲台 門 井 井戸 塾 藩校 反射炉 製糸場 鉱山 銀山 金山 銅山 炭鉱 窯 閣 茶室 "
    "石垣 土塁 堀 舎",
    "nature": "山 岳 峰 連峰 山脈 山地 山系 峠 丘 丘陵 高原 台地 平野 盆地 原 湿原 湿地 砂丘 砂漠 森 林 樹海 松原 "
    "川 河 河原 渓 渓流 埼 渓谷 峡 谷 滝 湖 池 沼 潟 泉 淵 海 湾 灘 海峡 瀬戸 浦 浜 海岸 ビーチ 岬 崎 半島 島 "
    "諸島 列島 洞 洞窟 岩 石 氷河 桜 杉 松 棚田",
    "park": "公園 庭園 園 苑 庭 緑地 広場 パーク ガーデン 遊園地 動物園 植物園 ディズニーランド",
    "museum": "博物館 美術館 資料館 史料館 記念館 文学館 科学館 水族館 宝物館 宝物殿 歴史館 郷土館 民芸館 伝承館 "
    "展示館 工芸館 ミュージアム ギャラリー 文庫",
    "shop": "店 屋 舗 亭 軒 商店 商会 本舗 本家 食堂 茶屋 茶房 酒場 酒造 酒蔵 醸造 工房 製菓 食品 市場 朝市 百貨店 "
    "デパート レストラン カフェ 喫茶 珈琲 ベーカリー ビストロ グリル キッチン ダイナー バー パーラー ストア "
    "ショップ マーケット ラーメン 寿司 鮨 そば うどん 料亭 割烹 老舗 ワイナリー",
    "lodging": "旅館 ホテル 民宿 旅籠 宿坊 の宿 山荘 ロッジ ペンション ゲストハウス リゾート 温泉宿",
    "transport": "駅 港 湊 空港 橋 ブリッジ 街道 古道 道 路 道路 通 通り 小路 大路 坂 線 鉄道 トンネル 運河 渡し "
    "ストリート ロード ターミナル",
    "other": "学校 大学 高校 学園 学院 幼稚園 保育園 病院 医院 役所 役場 庁 庁舎 会社 本社 銀行 工場 製作所 研究所 "
    "加工所 取引所 センター 会館 図書館 体育館 大使館 会堂 劇場 ホール スタジアム 球場 競技場 ドーム ジム 道場 "
    "スタジオ ビル タワー 灯台 ダム 牧場 農場 農園 ファーム ハウス 別荘 基地",
}
_TYPE_OF = {fold(ending): type_ for type_, endings in _ENDINGS.items() for ending in endings.split()}
_LONGEST = max(map(len, _TYPE_OF))
_BEGINNINGS = {
    "shop": "レストラン|リストランテ|オステリア|トラットリア|ビストロ|カフェ|喫茶|珈琲|パティスリー|料亭|割烹|居酒屋",
    "lodging": "ホテル|旅館|民宿",
    "temple": "ワット[・ ]",
}
_BEGINNING = re.compile("|".join(f"(?P<{type_}>{words})" for type_, words in _BEGINNINGS.items()))
# Words by which captions say what a place is.
_DESCRIPTIONS = {
    "area": "町|街|村|都市|集落|地域|地区|首都|地方",
    "temple": "寺|本尊|古刹",
    "shrine": "神社|祭神|鎮守",
    "castle": "山城|居城|天守",
    "site": "藩校|私塾|屋敷|邸|跡|史跡|住まい|別荘",
    "nature": "山頂|標高|渓谷|湖|島",
    "park": "庭園|公園",
    "museum": "展示|博物館|美術館",
    "shop": "店|レストラン|カフェ|老舗|創業|料亭|食堂|シェフ|料理|メニュー|甘味|名物|厨房|ミシュラン|つ星|工房",
    "lodging": "旅館|ホテル|民宿|旅籠",
    "transport": "街道|港",
    "other": "会社|工場|学校|建築|施設",
}
_DESCRIPTION = re.compile("|".join(f"(?P<{type_}>{words})" for type_, words in _DESCRIPTIONS.items()))


def is_type_word(key: str) -> bool:
    """Whether a folded name says only what a place is, as 資料館 does."""
    return key in _TYPE_OF


@lru_cache(maxsize=2**14)
def named_type(name: str) -> str | None:
    """What a name's own words say."""
    if begun := _BEGINNING.match(name):
        return begun.lastgroup
    endings = (fold(name[-length:]) for length in range(min(_LONGEST + 2, len(name)), 0, -1))
    return next((_TYPE_OF[ending] for ending in endings if ending in _TYPE_OF), None)


def described_type(*texts: str) -> str | None:
    """The sort that is spoken of most, in the first of the texts that speaks of any."""
    for text in texts:
        if counts := Counter(match.lastgroup for match in _DESCRIPTION.finditer(text)):
            return max(counts, key=counts.__getitem__)
    return None
