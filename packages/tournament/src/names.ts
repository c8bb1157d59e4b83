/** A name without stray spaces, and with its accents written in one way. */
export function tidyName(name: string): string {
  return name.normalize("NFC").replaceAll(/\s+/g, " ").trim();
}

/** The same for all spellings that a reader would take for one name. */
export function nameKey(name: string): string {
  return tidyName(name).toLowerCase();
}
