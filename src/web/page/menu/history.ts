// The earlier games of one mod, to resume, download or delete.

import type { App } from "../navigation.ts";
import type { SavedGame } from "../protocol.ts";
import { askQuestion, Dialog } from "../ui/dialog.ts";
import { button, capitalised, element, iconButton, joined, textButton } from "../ui/dom.ts";
import { downloadGame } from "../ui/share.ts";

/** The list grows by this many games at a time. */
const PAGE_LENGTH = 50;

const DATE_FORMAT: Intl.DateTimeFormatOptions = { dateStyle: "medium", timeStyle: "short" };

/** Opens the history of the mod `game`. `openId` is the game on the screen, which cannot be deleted. */
export async function showHistory(app: App, game: string, openId: number | null): Promise<void> {
  const games = await app.waitFor(app.client.ask({ type: "history", game }));
  const list = element("ul", { class: "list history" });
  const showMore = (): void => {
    list.append(...games.splice(0, PAGE_LENGTH).map((saved) => row(app, saved, saved.id === openId)));
    more.hidden = games.length === 0;
  };
  const more = textButton("Show more", showMore);
  const body =
    games.length > 0
      ? [list, more]
      : [element("p", { class: "empty" }, "The games that you play will be here.")];
  showMore();
  new Dialog({ title: "History", body });
}

function row(app: App, saved: SavedGame, isOpen: boolean): HTMLElement {
  const { id, outcome, progress, setting } = saved;
  const state = isOpen ? "on the screen" : outcome === "open" ? "unfinished" : outcome;
  const date = new Date(saved.started_at).toLocaleString(undefined, DATE_FORMAT);
  const note = joined(date, setting, saved.is_daily && "daily", saved.is_assisted && "assisted");
  const text = element(
    "span",
    { class: "text" },
    element("strong", {}, joined(progress, capitalised(state))),
    " ",
    element("span", { class: "note" }, note),
  );
  const question = {
    title: "Delete this game?",
    text: `${joined(progress, date)}. This cannot be undone.`,
    yes: "Delete",
    no: "Keep it",
  };
  const forget = async (isYes: boolean): Promise<void> => {
    if (!isYes) return;
    await app.client.ask({ type: "forget", id });
    item.remove();
  };
  const item = element(
    "li",
    {},
    button({}, () => app.go({ saved: id }), text),
    !isOpen && iconButton("delete", "Delete", () => askQuestion(question, forget)),
    iconButton("download", "Download", () => downloadGame(app.client, id)),
  );
  return item;
}
