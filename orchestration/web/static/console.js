// The console's entry: the login, then the sections that the role may use.
import { h, japanese } from "../shared/elements.js";
import { t, vocabulary } from "../shared/language.js";
import { notice, startRouter } from "../shared/router.js";
import { Refusal, get, may, send, visit } from "./api.js";
import { jobsView, nightlyView, problemsView } from "./jobs.js";
import { modelPage, modelsView } from "./models.js";
import { programmePage, programmesView } from "./programmes.js";
import { reelView } from "./reel.js";
import { missedView, reviewView } from "./review.js";
import { nameView, searchView } from "./search.js";
import { trailerView } from "./trailer.js";

const roleTitle = vocabulary({ viewer: "閲覧", reviewer: "レビュー", operator: "運用" });

function failed(error) {
  if (!(error instanceof Refusal)) throw error;
  return notice(error.message, error.detail);
}

function loginPage() {
  const fault = h("p.note.bad", { role: "alert", hidden: "" });
  async function onsubmit(event) {
    event.preventDefault();
    try {
      await send("POST", "session", { body: Object.fromEntries(new FormData(event.target)) });
      location.reload();
    } catch (error) {
      fault.textContent = error.status === 401 ? t("名前かパスワードが違います。", "The name or the password is wrong.") : error.message;
      fault.hidden = false;
    }
  }
  return h("main.login", h("form.card", { onsubmit },
    h(".brand", japanese("b", "定型"), h("span", "Teikei")),
    h("p.muted", t("字幕アーカイブから、場所と人を探す", "Places and people in an archive of captions")),
    h("label", t("名前", "Name"), h("input", { name: "name", autocomplete: "username", autocapitalize: "none", required: "", autofocus: "" })),
    h("label", t("パスワード", "Password"), h("input", { name: "password", type: "password", autocomplete: "current-password", required: "" })),
    fault, h("button.button.primary", t("ログイン", "Log in"))));
}

function start() {
  const logOut = () => send("DELETE", "session").then(() => location.reload());
  startRouter({
    tabs: [
      { label: t("検索", "Search"), view: "search", also: ["name", "reel"] },
      { label: t("番組", "Programmes"), view: "programmes", also: ["programme"] },
      may("reviewer") && { label: t("レビュー", "Review"), view: "review", also: ["missed"] },
      { label: t("予告", "Trailers"), view: "trailers", also: ["trailer"] },
      { label: t("モデル", "Models"), view: "models", also: ["model"] },
      may("operator") && { label: t("運用", "Operations"), view: "jobs", also: ["problems", "nightly"] },
    ].filter(Boolean),
    views: {
      search: searchView, name: nameView, reel: reelView,
      programmes: programmesView("programme"), programme: programmePage,
      review: reviewView, missed: missedView,
      trailers: programmesView("trailer"), trailer: trailerView,
      models: modelsView, model: modelPage,
      jobs: jobsView, problems: problemsView, nightly: nightlyView,
    },
    corner: visit.user && [h("span", `${visit.user} · ${roleTitle(visit.role)}`), h("button", { onclick: logOut }, t("ログアウト", "Log out"))],
    titled: (heading) => `${heading} · Teikei`,
    failed,
  });
  addEventListener("keydown", (event) => {
    const box = document.querySelector("[type=search]");
    if (event.key !== "/" || !box || event.target.matches("input, textarea")) return;
    event.preventDefault();
    box.select();
  });
}

try {
  Object.assign(visit, await get("session"));
  if (visit.role) start();
  else document.body.append(loginPage());
} catch (error) {
  document.body.append(failed(error));
}
