// The level picker.

import type { App } from "../navigation.ts";
import type { Choice, Level } from "../protocol.ts";
import { Dialog } from "../ui/dialog.ts";
import { button, element, joined } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";

/** Opens the levels of `choice`, at the one that it names. */
export async function showLevels(app: App, choice: Choice): Promise<void> {
  const levels = await app.waitFor(app.client.ask({ type: "levels", choice }));
  const solved = levels.filter((level) => level.is_solved).length;
  const grid = element("div", {
    class: levels.some(({ level, name }) => name && name !== level) ? "levels named" : "levels",
  });
  for (const level of levels) {
    const play = (): void => app.go({ play: { choice: { ...choice, level: level.level } } });
    grid.append(levelButton(level, level.level === choice.level, play));
  }
  const progress = element("progress", { max: levels.length, value: solved, "aria-hidden": "true" });
  new Dialog({
    title: "Levels",
    body: [element("p", { class: "solved" }, progress, `${solved} of ${levels.length} solved`), grid],
  });
}

function levelButton(
  { level, name, is_solved, is_begun, record }: Level,
  isCurrent: boolean,
  play: () => void,
): HTMLElement {
  const state = record ?? (is_begun ? "begun" : "");
  return button(
    {
      class: is_solved && "is-solved",
      "aria-label": joined(`Level ${level}`, name, is_solved && "solved", state),
      "aria-current": isCurrent && "true",
      autofocus: isCurrent,
    },
    play,
    element("b", {}, level, is_solved && icon("check")),
    name !== level && name && element("span", { class: "name" }, name),
    element("span", { class: "note" }, state),
  );
}
