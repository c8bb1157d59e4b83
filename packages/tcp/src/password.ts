import { accept, type Result, refuse } from "@battleship/core";
import { isSameSecret } from "@battleship/hub";

const OPTIONS = ["room", "vs", "key", "group", "ask"] as const;
const MIN_KEY_LENGTH = 16;

export type PasswordOptions = Partial<Record<(typeof OPTIONS)[number], string>>;

/** The password is the one free field in the hello, so it carries our options: `xyzzy?room=lab3`. */
export function parsePassword(given: string, password: string): Result<PasswordOptions, "bad-password" | "bad-option"> {
  const query = given.slice(password.length);
  if (!isSameSecret(given.slice(0, password.length), password) || !/^(\?|$)/.test(query)) {
    return refuse("bad-password", "the password is wrong");
  }
  const options: PasswordOptions = {};
  for (const [name, value] of new URLSearchParams(query)) {
    const option = OPTIONS.find((known) => known === name);
    // The name is not repeated: a mistyped key would end up in the log.
    if (!option) return refuse("bad-option", `the password's options are ${OPTIONS.join(", ")}; it had another`);
    options[option] = value;
  }
  if (options.key !== undefined && options.key.length < MIN_KEY_LENGTH) {
    return refuse("bad-option", `a key needs ${MIN_KEY_LENGTH} characters or more`);
  }
  if (options.ask !== undefined && options.ask !== "entry") return refuse("bad-option", "ask can only be entry");
  return accept(options);
}
