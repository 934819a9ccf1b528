// An address is #view?name=value, and says all that a view shows, so that bookmarks, Back and reloading work.
import { empty, h, japanese, refill } from "./elements.js";
import { language, number, switchLanguage, t } from "./language.js";

export const queryOf = (params) => new URLSearchParams(Object.entries(params).filter(([, value]) => value != null && value !== "" && value !== false)).toString();
export const link = (view, params = {}) => `#${view}?${queryOf(params)}`.replace(/\?$/, "");
export const go = (view, params) => location.assign(link(view, params));
export const rewriteAddress = (view, params) => history.replaceState(history.state, "", link(view, params));
export const pageOf = (params) => Math.max(parseInt(params.page) || 1, 1);
export const redraw = () => dispatchEvent(new Event("hashchange"));

export function pager(view, params, total, size) {
  const page = pageOf(params), last = Math.ceil(total / size);
  const to = (other, label) => h("a.button", { href: link(view, { ...params, page: other }), "aria-current": other === page && "page" }, label);
  const shown = [...new Set([1, page - 2, page - 1, page, page + 1, page + 2, last])].filter((one) => one >= 1 && one <= last);
  return (last > 1 || page > 1) && h("nav.pager", { "aria-label": t("ページ", "Pages") },
    page > 1 && to(page - 1, t("‹ 前へ", "‹ Previous")),
    shown.map((one, index) => [one > shown[index - 1] + 1 && h("span.muted", "…"), to(one, number(one))]),
    page < last && to(page + 1, t("次へ ›", "Next ›")));
}

export const notice = (heading, ...words) => h("main.page.notice", h("h1", heading), empty(words), h("a.button", { href: "#" }, t("最初の画面へ", "To the first page")));
export const notFound = (...words) => notice(t("このページはありません", "There is no such page"), words);

// A tab is {label, view, also: other views}. A view takes its parameters and a signal that fires when it is left.
export function startRouter({ tabs, views, corner, titled, failed }) {
  const navigation = h("nav.sections"), stage = h(".stage");
  let leaving = new AbortController(), saving;
  // A place is kept in its own entry of the history.
  const keepPlace = () => stage.ariaBusy || history.replaceState({ scroll: scrollY }, "");

  async function route() {
    leaving.abort();
    clearTimeout(saving);
    const { signal } = (leaving = new AbortController()), [, path, query] = location.hash.match(/^#?([^?]*)\??(.*)/s);
    const name = path || tabs[0].view, scroll = history.state?.scroll ?? 0, typing = document.activeElement?.type === "search";
    refill(navigation, tabs.map(({ label, view, also = [] }) => h("a", { href: link(view), "aria-current": [view, ...also].includes(name) && "page" }, label)));
    stage.ariaBusy = true;
    let page;
    try {
      page = Object.hasOwn(views, name) ? await views[name](Object.fromEntries(new URLSearchParams(query)), signal)
        : notFound(t("アドレスが途中で切れていないか確かめてください。", "Check that the address is whole."));
    } catch (error) {
      if (!failed) throw error;
      page = failed(error);
    }
    if (signal.aborted) return;
    refill(stage, page);
    stage.ariaBusy = null;
    if (titled) document.title = titled(page.querySelector("h1")?.textContent ?? "");
    page.onshown?.();
    if (typing) page.querySelector("[type=search]")?.focus({ preventScroll: true });
    scrollTo(0, scroll);
  }

  document.documentElement.lang = language;
  history.scrollRestoration = "manual";
  refill(document.body.appendChild(h(".frame")),
    h("header.top", h("a.brand", { href: "#" }, japanese("b", "定型"), h("span", "Teikei")), navigation,
      h(".corner", corner, h("button", { onclick: switchLanguage, lang: t("en", "ja") }, t("English", "日本語")))),
    stage);
  addEventListener("scroll", () => {
    clearTimeout(saving);
    saving = setTimeout(keepPlace, 200);
  });
  addEventListener("click", keepPlace, true);
  addEventListener("hashchange", route);
  route();
}
