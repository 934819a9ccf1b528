
function errorChart(model) {
  const name = model.method === "paper" ? "training error" : `${model.folds_held_out ? "held-out " : ""}logistic loss`;
  const aside = model.kind === "trailer" ? "Each role is learned against the rest."
    : "A later stage sees only what the earlier ones pass, so its examples are harder."
      + (model.method === "paper" ? "" : " “Before” and “after” decide how far a passage reaches.");
  const series = model.parts
    .map((part, colour) => {
      const points = part.losses.map((loss, round) => [round + 1, loss, `${part.name}, round ${round + 1}: ${loss}`]);
      return { name: part.name, colour, points, dot: points.at(-1) };
    })
    .filter(({ dot }) => dot);
  return h("section.card.errors", h("h3", "Error by round"),
    series.length ? [chart(series, "round", name), h("p.muted", aside)] : h("p.empty", "No round of this training improved on the model that it started from."));
}

function curveChart({ curves, threshold }) {
  const series = (curves?.stages ?? []).map((stage, colour) => {
    const points = stage.map(({ recall, precision, score }) => [recall, precision, `from a score of ${score.toFixed(2)}: precision ${precision.toFixed(2)}, recall ${recall.toFixed(2)}`]);
    return { name: `after stage ${colour + 1}`, colour, points, dot: points[stage.findIndex(({ score }) => score === threshold)] };
  });
  const measured = curves && `${counted(curves.labels, "labelled passage")} in ${counted(curves.programmes, "programme")}`;
  return h("section.card.curves", h("h3", "Precision against recall"),
    curves ? [
      chart(series, "recall", "precision", true),
      curves.unseen
        ? h("p.muted", `On ${measured} that the model was not trained on. A dot marks its threshold.`)
        : h("p.note", `On ${measured} that the model was trained on, so these curves flatter it. Label other programmes, or run `, h("code", "teikei evaluate"), " to cross-validate."),
    ] : h("p.empty", "The store has no labels of this kind to measure the model on. ", h("code", "teikei labels add"), " adds some."));
}

function partPanel(part) {
  const strongest = Math.max(...[...part.for, ...part.against].map(({ vote }) => Math.abs(vote)));
  const facts = (title, patterns) => patterns.length > 0 && h("", h("h4", title), votes(patterns, strongest));
  return h(".part",
    !part.stumps && h("p.empty", "This part has no patterns: none lowered the error."),
    part.trees.length > 0 && [
      h("h4", "Trees", h("small", "A word hangs from the word that it depends on. A dashed line skips one word or more.")),
      h(".patterns", part.trees.map(patternTree))],
    h(".columns", facts("Facts for", part.for), facts("Facts against", part.against)));
}

function modelView(name) {
  const model = report.models.find((one) => one.name === name) ?? report.models[0];
  const tile = ([label, value]) => h(".tile.card", h("b", value), h("span", label));
  const spaced = (label) => label.replaceAll("_", " ").replace("f1", "F1");
  const parts = model.parts.map((part) => ({ name: part.name, count: part.stumps, element: partPanel(part) }));
  const tabs = parts.length > 0 && tabbed(parts);
  parts[model.parts.findIndex(({ trees }) => trees.length)]?.show();
  return h("main.page",
    h("header",
      h("", japanese("h1", model.name), japanese("p.muted", `A ${model.kind} model, trained by the ${model.method} method`)),
      report.models.length > 1 && h("nav", report.models.map((one) => japanese("a.button", { href: link("model", one.name), "aria-current": one === model }, one.name)))),
    h(".tiles", [
      ...Object.entries(model.scores).map(([label, value]) => [`${spaced(label)}, held out`, value.toFixed(2)]),
      ...Object.entries(model.data).slice(0, 2).map(([label, value]) => [`${spaced(label)} trained on`, number(value)]),
      ...(model.threshold == null ? [] : [["threshold", model.threshold.toFixed(2)]]),
    ].map(tile)),
    h(".columns", errorChart(model), model.threshold != null && curveChart(model)),
    h("section.card", h("h3", "Strongest patterns", h("small", "A pattern that holds adds its vote")), tabs));
}
