export type Values = Readonly<Record<string, string | number>>;

const PLAIN_WORD = /^[\w.:/-]+$/;
/** A placeholder, a quotation mark, or a character that a backslash protects. */
const POSIX_TOKEN = /\{(\w+)\}|["']|\\["'\\]/g;
const WINDOWS_TOKEN = /\{(\w+)\}|"/g;

/** Fills `{name}` into text that no shell reads. Other braces stay as they are. */
export function fillText(template: string, values: Values): string {
  return template.replaceAll(/\{(\w+)\}/g, (whole, name) => (Object.hasOwn(values, name) ? `${values[name]}` : whole));
}

/** Fills `{name}` into a shell command. A value stays one argument, whether or not the command has it in quotes. */
export function fillCommand(template: string, values: Values, platform = process.platform): string {
  let open = "";
  return template.replaceAll(platform === "win32" ? WINDOWS_TOKEN : POSIX_TOKEN, (token, name?: string) => {
    if (name === undefined) {
      // Between single quotes a backslash protects nothing.
      const mark = open === "'" ? token.slice(-1) : token;
      if (mark === open) open = "";
      else if (!open && mark.length === 1) open = mark;
      return token;
    }
    if (!Object.hasOwn(values, name)) return token;
    const text = `${values[name]}`;
    return PLAIN_WORD.test(text) ? text : open + quote(text, platform) + open;
  });
}

/** Makes any text one word of a shell command. */
export function quote(text: string, platform = process.platform): string {
  if (PLAIN_WORD.test(text)) return text;
  if (platform !== "win32") return `'${text.replaceAll("'", "'\\''")}'`;
  if (/["%\r\n]/.test(text))
    throw new Error(`Windows cannot pass ${JSON.stringify(text)} to a program; leave out " and %`);
  return `"${text.replace(/\\+$/, "$&$&")}"`;
}
