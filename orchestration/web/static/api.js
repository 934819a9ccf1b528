// Requests, and what the user is told when they fail.
import { h, icon } from "../shared/elements.js";
import { t } from "../shared/language.js";
import { queryOf } from "../shared/router.js";

const ROLES = ["viewer", "reviewer", "operator"];
export const visit = {}; // the answer of /api/session
export const may = (role) => ROLES.indexOf(visit.role) >= ROLES.indexOf(role);

const HEADINGS = {
  0: t("サーバーにつながりません", "The server can't be reached"),
  401: t("ログインが必要です", "Log in first"),
  403: t("この操作の権限がありません", "You may not do this"),
  404: t("見つかりません", "Not found"),
  409: t("今の状態では実行できません", "This conflicts with the store's state"),
  413: t("大きすぎて送れません", "That is too large to send"),
  429: t("失敗が続きました。1分ほど待ってください", "Too many tries"),
  500: t("サーバーでエラーが起きました", "The server failed"),
  503: t("今は利用できません", "Not available just now"),
};

export class Refusal extends Error {
  constructor(status, detail) {
    super(HEADINGS[status] ?? t("受け付けられませんでした", "That was refused"));
    Object.assign(this, { status, detail });
  }
}

async function respond(path, { method = "GET", params = {}, body, signal } = {}) {
  const sent = body === undefined || body instanceof FormData ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(apiAddress(path, params), { method, signal, ...sent }).catch(() => {
    throw new Refusal(0, t("つながってから、もう一度お試しください。", "Try again when it is back."));
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== "session") location.reload(); // to the login, at this address
  throw new Refusal(response.status, (await response.json().catch(() => ({}))).detail);
}

export const apiAddress = (path, params) => `api/${path}?${queryOf(params)}`;
export const send = (method, path, options) => respond(path, { method, ...options }).then((response) => (response.status === 204 ? null : response.json()));
export const get = (path, params, signal) => send("GET", path, { params, signal });

// Fetched first, so that a refusal is shown here and not saved as the file.
export async function download(name, path, options) {
  const href = URL.createObjectURL(await (await respond(path, options)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const toasts = document.body.appendChild(h(".toasts", { role: "status" }));

export function toast(message, { detail, bad } = {}) {
  const element = h(bad ? ".toast.bad" : ".toast", h("", h("b", message), detail && h("p", detail)),
    h("button", { "aria-label": t("閉じる", "Close"), onclick: () => element.remove() }, icon("cross")));
  toasts.replaceChildren(element);
  setTimeout(() => element.remove(), bad ? 20_000 : 4000);
}

export function complain(error) {
  if (!(error instanceof Refusal)) throw error;
  toast(error.message, { detail: error.detail, bad: true });
}

// A button that does one thing at a time, and reports a refusal.
export function action(selector, label, work, attributes = {}) {
  async function onclick() {
    if (button.ariaBusy) return;
    button.ariaBusy = true;
    try {
      await work();
    } catch (error) {
      complain(error);
    } finally {
      button.ariaBusy = null;
    }
  }
  const button = h(`button.button${selector}`, { type: "button", onclick, ...attributes }, label);
  return button;
}

// What this browser keeps, as JSON. Raise a name's number when its shape changes.
export const kept = (storage, name, fallback) => ({
  read: () => JSON.parse(storage.getItem(`teikei-${name}`)) ?? fallback,
  write: (value) => storage.setItem(`teikei-${name}`, JSON.stringify(value)),
});
