/** An error may repeat what was typed, which can be a database's URL in the wrong place. */
export function withoutPasswords(text: string): string {
  return text.replaceAll(/(postgres(?:ql)?:\/+[^:@\s]*):\S*@/g, "$1:…@");
}
