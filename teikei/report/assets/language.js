// Japanese, unless the browser prefers English or the user has chosen it.
const CHOICE = "teikei-language";

function chosen() {
  try {
    return localStorage.getItem(CHOICE);
  } catch {
    return null; // a file in a sandbox has no storage
  }
}

export const language = [chosen(), ...navigator.languages].map((tag) => tag?.slice(0, 2)).find((tag) => tag === "ja" || tag === "en") ?? "ja";

export function switchLanguage() {
  localStorage.setItem(CHOICE, language === "ja" ? "en" : "ja");
  location.reload();
}

// Every phrase stands where it is used, in both languages, so that neither can be missing.
export const t = (ja, en) => (language === "ja" ? ja : en);
export const number = (value) => value.toLocaleString("en");
export const counted = (count, counter, noun) => t(`${number(count)}${counter}`, `${number(count)} ${noun}${count === 1 ? "" : "s"}`);

// The Japanese for the records' own English words. A user's own word, such as a new kind, stays as it is.
export const vocabulary = (words) => (word) => t(Object.hasOwn(words, word) ? words[word] : word, word);
export const kindName = vocabulary({ place: "場所", person: "人物", trailer: "予告", chapter: "チャプター", mention: "言及", scene: "発言" });
export const roleName = vocabulary({ intro: "紹介", feature: "特徴", question: "なぞ", closing: "締め" });
export const sortName = vocabulary({
  "on-screen": "画面の文字", lyrics: "歌詞", credits: "クレジット", promotion: "番組案内", item: "本編", opening: "オープニング", preview: "次回予告",
});
export const placeTypeName = vocabulary({
  area: "地域", temple: "寺", shrine: "神社", castle: "城", site: "史跡", nature: "自然", park: "公園", museum: "博物館・美術館",
  shop: "店", lodging: "宿", transport: "交通", other: "その他",
});

const countries = new Intl.DisplayNames(language, { type: "region" });
export const areaName = (area) => (/^[A-Z]{2}$/.test(area) ? countries.of(area) : area);
