// The report's own search, since it has no server. It folds letter by letter, so that a match has a place in the text.
const LINKED = /(?<=[々\p{sc=Han}])[ヶヵケカガ](?=[々\p{sc=Han}])/gu; // 鶴ヶ城, 鶴ケ城, 霞が関
const NO_LETTER = /[^\p{L}\p{N}]/u;

// `letters` maps each variant letter to the one that stands for it. The result gives a text's [from, to] of the query.
export function finder(query, letters) {
  function folded(text) {
    const kept = [...text].flatMap((letter, place) =>
      [...letter.normalize("NFKC").toLowerCase()].filter((one) => !NO_LETTER.test(one)).map((one) => [letters[one] ?? one, place]));
    return [kept.map(([letter]) => letter).join("").replace(LINKED, "ヶ"), kept.flatMap(([letter, place]) => Array(letter.length).fill(place))];
  }
  const [wanted] = folded(query.normalize("NFKC"));
  return (text) => {
    const [plain, places] = folded(text), spans = [];
    for (let at = wanted ? plain.indexOf(wanted) : -1; at >= 0; at = plain.indexOf(wanted, at + wanted.length))
      spans.push([places[at], places[at + wanted.length - 1] + 1]);
    return spans;
  };
}
