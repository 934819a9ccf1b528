
function passageCard(passage, reasons) {
  return [
    h(".line-up",
      japanese(passage.name ? "b" : "b.muted", heading(passage)), h("span.kind", passage.kind),
      h("span.score", { title: "The model's score, from 0 to 1" },
        h("span.bar", h("i", { style: { width: percent(passage.score) } })), h("span.figure", passage.score.toFixed(2)))),
    japanese("p.text", passageText(passage)),
    h("small.figure", passage.start == null ? `Sentences ${passage.first} to ${passage.last}` : passage.timecodes.join(" – ")),
    reasons !== undefined && h(".why", h("h4", "Why it was chosen"),
      passage.reviewed ? h("small", "It was marked right in a review.")
      : reasons?.length ? votes(reasons)
      : h("small", reasons ? "No pattern speaks for it or against it." : "The model has changed since it found this. Extract again for its reasons.")),
  ];
}

function lineCard(line) {
  return [
    h(".line-up", h("span.kind", line.role), line.generated && h("span.badge", { title: "Composed from the captions; nobody says it in the programme" }, "generated"),
      h("small.figure.score", when(line))),
    japanese("p.text", line.text),
  ];
}

function transcriptRows(detail, passages, choose) {
  const marks = Map.groupBy(detail.keys.filter(Boolean), (key) => key.sentence), within = new Map();
  for (const passage of passages)
    for (let sentence = passage.first; sentence <= passage.last; sentence++) within.set(sentence, passage);
  return detail.sentences.map(([start, speaker, text, sort], index) => {
    const first = index + 1, passage = within.get(first);
    return h(`.sentence${passage ? `.within.${tint(passage.kind)}` : ""}`, { onclick: () => getSelection().isCollapsed && choose(passage, start) },
      h("span.figure", when({ start, first })),
      japanese("p", sort && h("span.badge", sort), speaker && h("span.speaker", speaker), marked(text, marks.get(first) ?? [])));
  });
}

// Unlike scrollIntoView, this moves the pane alone and leaves the page where it is.
function reveal(element, onlyIfHidden) {
  const pane = element?.closest(".pane");
  if (!pane) return;
  const top = element.offsetTop - pane.scrollTop;
  if (onlyIfHidden && top >= 0 && top + element.offsetHeight <= pane.clientHeight) return;
  pane.scrollTop = element.offsetTop - Math.max((pane.clientHeight - element.offsetHeight) / 3, 8);
}

function tabbed(panels) {
  const show = (wanted) => panels.forEach((one) => {
    one.element.hidden = one !== wanted;
    one.tab.setAttribute("aria-selected", one === wanted);
  });
  for (const panel of panels) {
    panel.show = () => show(panel);
    panel.tab = h("button", { role: "tab", onclick: panel.show }, panel.name, panel.count != null && h("span.figure", number(panel.count)));
  }
  show(panels[0]);
  return [h(".tabs", { role: "tablist" }, panels.map(({ tab }) => tab)), panels.map(({ element }) => element)];
}

function programmeView(id, opened) {
  const position = report.programmes.findIndex((programme) => programme.id === id);
  if (position < 0) return overview();
  const programme = report.programmes[position], detail = stored(`detail-${position}`);
  const passages = programme.passages.map((passage) => ({ ...passage }));
  const lines = (detail?.trailer ?? []).map((line) => ({ ...line, kind: "trailer" }));
  let current, playing;

  function choose(item, start = item?.start, seek = true) {
    if (start != null && seek) video?.seek(start);
    if (!item || item === current) return;
    for (const [one, chosen] of [[current, false], [item, true]])
      if (one) for (const element of [one.card, one.block, ...rows.slice(one.first - 1, one.last)]) element.classList.toggle("chosen", chosen);
    current = item;
    panels[item.role ? 1 : 0].show();
    reveal(item.card, true);
    if (!item.role) history.replaceState(null, "", link("programme", id, passages.indexOf(item)));
  }
  function open(item, seek = true) {
    choose(item, item.start, seek);
    reveal(rows[item.first - 1]);
  }
  function card(item, children) {
    const onkeydown = (event) => event.key === "Enter" && open(item);
    return (item.card = h(`article.item.${tint(item.kind)}`, { tabindex: 0, onkeydown, onclick: () => getSelection().isCollapsed && open(item) }, children));
  }

  const rows = detail ? transcriptRows(detail, passages, choose) : [];
  const track = timeline(programme, [...passages, ...lines], open);
  const video = player(programme, (now) => {
    track.moveTo(now);
    playing?.classList.remove("playing");
    playing = rows[detail?.sentences.findLastIndex(([start]) => start <= now + 0.01)];
    playing?.classList.add("playing");
  });
  const panels = [
    { name: "Passages", count: passages.length, element: h(".pane",
      passages.map((passage, index) => card(passage, passageCard(passage, detail?.reasons[index]))),
      !passages.length && h("p.empty", programme.unread ? ["This programme has not been read yet. Run ", h("code", "teikei extract"), "."] : "No passage was found in this programme.")) },
    { name: "Trailer", count: lines.length || null, element: h(".pane",
      video && lines.length > 0 && h("button.more", { onclick: () => video.play(lines) }, "Play the clips in order"),
      lines.map((line) => card(line, lineCard(line))),
      !lines.length && h("p.empty", "No sentence of this programme is fit for a trailer.")) },
  ].slice(0, detail ? 2 : 1);

  const neighbour = (step, label) => report.programmes[position + step] && h("a.button", { href: link("programme", report.programmes[position + step].id) }, label);
  const about = [programme.series, programme.date, isTimed(programme) ? clock(programme.seconds) : "no times", counted(programme.sentences, "sentence"), id !== programme.title && id];
  if (passages.length) queueMicrotask(() => open(passages[opened] ?? passages[0], false));
  return h("main.workspace",
    h("header", h("", japanese("h1", programme.title), japanese("p.muted", about.filter(Boolean).join(" · "))), h("nav", neighbour(-1, "‹ Previous"), neighbour(1, "Next ›"))),
    track.element,
    h("section.card.transcript", h("h3", "Transcript", video && h("small", "Click a line to play from there")),
      h(".pane", rows, !detail && h("p.empty",
        "To stay small, this report leaves out this programme's transcript, reasons and trailer. For them, run ",
        japanese("code", `teikei report ${programme.argument}`)))),
    h("aside.card", video?.element, tabbed(panels)));
}
