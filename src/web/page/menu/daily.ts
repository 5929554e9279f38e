// Today's games, the streak, and the line for a friend.

import { linkTo } from "../link.ts";
import type { App } from "../navigation.ts";
import { Dialog } from "../ui/dialog.ts";
import { button, capitalised, element, textButton } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";
import { share } from "../ui/share.ts";

/** Opens the list of daily games. The one of the mod `first` leads it. */
export async function showDaily(app: App, first?: string): Promise<void> {
  const { date, streak, games, share: line } = await app.waitFor(app.client.ask({ type: "daily" }));
  const inOrder = games.toSorted((a, b) => Number(b.game === first) - Number(a.game === first));
  const rows = inOrder.map(({ game, setting, result, is_finished }) => {
    const title = app.client.games.find(({ name }) => name === game)?.title ?? game;
    return button(
      { class: is_finished && "is-finished" },
      () => app.go({ daily: { game } }),
      icon(is_finished ? "check" : "play"),
      element(
        "span",
        { class: "text" },
        element("strong", {}, title),
        " ",
        element("span", { class: "note" }, setting),
      ),
      element(
        "span",
        { class: "note" },
        is_finished && result ? capitalised(result) : result ? "Continue" : "",
      ),
    );
  });
  // Without a time, the text would be read as midnight in Greenwich, which is yesterday in America.
  const day = new Date(`${date}T12:00`).toLocaleDateString("en-GB", {
    weekday: "long",
    day: "numeric",
    month: "long",
  });
  new Dialog({
    title: games.length === 1 ? "Daily game" : "Daily games",
    body: [
      element(
        "p",
        { class: "day" },
        element("strong", {}, day),
        streak > 0 && element("span", { class: "record" }, icon("star"), streakInWords(streak)),
      ),
      element("p", { class: "note" }, "Everyone gets the same deal today. Only your first try counts."),
      element("div", { class: "list" }, ...rows),
    ],
    footer: line ? [textButton("Share", () => share(line, linkTo("")), "primary")] : undefined,
  });
}

/** Like "4 days in a row". It is empty without a streak. */
export function streakInWords(streak: number): string {
  return streak === 0 ? "" : `${streak} ${streak === 1 ? "day" : "days"} in a row`;
}
