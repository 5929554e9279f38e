// Links to a game. The fragment names it, as in `#game=sokoban&level=3` or `#seed=7&preset=hard&set.mines=20`.

import { AlertError } from "./client.ts";
import { type Choice, diagnostic, type Launch, type Listing, type Share } from "./protocol.ts";

/** The title of every alert about a link. */
export const BAD_LINK = "This link does not work";

const SETTINGS = ["preset", "size", "level", "opponent", "side"] as const;
const OPTION_PREFIX = "set.";

/** What `fragment` asks for, or `null` if it is empty. It throws an `AlertError`. The wasm checks the values. */
export function launchOfFragment(fragment: string, games: Listing[]): Launch | null {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  if (String(fields) === "") return null;
  const choice: Choice = { game: fields.get("game") ?? "" };
  for (const [key, value] of fields) {
    const setting = SETTINGS.find((it) => it === key);
    if (setting) {
      choice[setting] = value;
    } else if (key.startsWith(OPTION_PREFIX)) {
      choice.options = { ...choice.options, [key.slice(OPTION_PREFIX.length)]: value };
    } else if (!["game", "seed", "daily"].includes(key)) {
      throw mistake(
        `a link cannot set \`${key.slice(0, 60)}\``,
        "use game, preset, size, level, opponent, side, seed, daily or set.OPTION",
      );
    }
  }
  const first = games[0]?.name ?? "";
  if (!choice.game && games.length > 1)
    throw mistake("it names no game", `begin it with \`#game=${first}&\``);
  choice.game ||= first;
  if (!fields.has("daily")) return { play: { choice, seed: fields.get("seed") ?? undefined } };
  if ([...fields.keys()].some((key) => key !== "game" && key !== "daily")) {
    throw mistake("the daily game is the same for everyone", "leave out either `daily` or the settings");
  }
  return { daily: { game: choice.game, date: fields.get("daily") || undefined } };
}

/** The fragment that asks for `choice`, dealt by `seed`. */
export function fragmentOf(choice: Choice, seed: string | null = null): string {
  const fields = new URLSearchParams({ game: choice.game });
  for (const key of SETTINGS) if (choice[key] !== undefined) fields.set(key, choice[key]);
  for (const [name, value] of Object.entries(choice.options ?? {})) fields.set(OPTION_PREFIX + name, value);
  if (seed !== null) fields.set("seed", seed);
  return `#${fields}`;
}

/** A link to the deal of a shared result, if there can be one. */
export function linkToDeal({ launch }: Share): string | null {
  if (launch === null) return null;
  if ("play" in launch) return linkTo(fragmentOf(launch.play.choice, launch.play.seed));
  return linkTo(`${fragmentOf({ game: launch.daily.game })}&daily=${launch.daily.date}`);
}

/** A link to this page for a friend. A file on the player's own disk has none. */
export function linkTo(fragment: string): string | null {
  const { protocol, origin, pathname, search } = location;
  return /^https?:$/.test(protocol) ? origin + pathname + search + fragment : null;
}

function mistake(cause: string, help: string): AlertError {
  return new AlertError({ title: BAD_LINK, error: diagnostic("wrong_usage", cause, help) });
}
