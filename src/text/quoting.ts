/** One word for a POSIX shell, whatever it holds. zsh expands a word that begins with `=`. */
export const shellWord = (text: string): string =>
  /^(?!=)[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * A program's absolute path, as cmd, PowerShell and Git Bash all read it. The quote opens after the drive, since
 * PowerShell takes a word that begins with one for a string.
 */
export const windowsProgram = (path: string): string => `${path.slice(0, 2)}"${path.slice(2)}"`;
