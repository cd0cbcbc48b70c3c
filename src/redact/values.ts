export const PASSWORD_WORDS =
  'password|passwd|passphrase|passcode|passwort|kennwort|contraseña|mot de passe|senha|wachtwoord|hasło|пароль|密码|密碼|口令|パスワード|비밀번호';

const REFERENCE =
  /^(?:\$(?:[{(]|[A-Z_][A-Z0-9_]*\b|[a-z_]+\b|env:|\d$)|\{|<|%[A-Za-z_]\w*%$|%[s(]|#\{|\[|!\w+$|op:\/\/|arn:|vault:)/;
const PLACEHOLDER =
  /^(?:your|my[-_]|the[-_]|some[-_]|insert|replace|enter[-_ ]|put[-_]|todo|tbd|dummy|fake[-_]|sample)|example|placeholder|redacted|change[-_]?(?:me|this|it)$|[-_]here$|x{4}|\*{3}|•{3}|\.{3}|…/i;
const PATH =
  /^(?:~|\.{1,2}|[A-Za-z]:)[/\\]|^\/[a-z.][a-z0-9_.-]*(?:\/[\w.-]+)+$|^[\w./-]+\.(?:pem|key|json|txt|ya?ml|[jt]s|py)$|^https?:\/\//;
const KEYWORD =
  /^(?:string|str|number|int|bool(?:ean)?|bytes|text|any|object|unknown|null|nil|none|undefined|true|false|yes|no|required|optional|empty|unset|missing|hidden|invalid|incorrect|expired|include|omit|same-origin|password|secret|token|secretstr|await|async|new|function|bearer|basic|option|flag|argument|parameter)$/i;

/** `user@host.example` or `user@192.0.2.1`, as it follows a key's file in an ssh command. */
export const isRemoteLogin = (value: string): boolean =>
  /^[a-z][\w.-]{0,31}@[a-z\d-]+(?:\.[a-z\d-]+)+(?::\S*)?$/.test(value);

/** Text that stands for a secret without being one. */
export const isStandIn = (value: string): boolean =>
  REFERENCE.test(value) || PLACEHOLDER.test(value) || PATH.test(value) || KEYWORD.test(value);

/** An unquoted value that reads as source code: a call, a member, a generic type or a variable named for a secret. */
export const isCode = (value: string): boolean =>
  /^[A-Za-z_][A-Za-z_.:]*\d{0,3}[([<]/.test(value) ||
  /^(?:(?!.*\d)|(?=.*(?:pass|secret|token|key|env\.)))[a-z_]\w*(?:(?:\??\.|::|->)[a-z_]\w*)+!?$/i.test(value) ||
  /^(?:(?:Big)?(?:Uint|Int|Float)\d{1,2}\w{0,12}|[A-Za-z]{0,20}(?:Bytes|Buffer|Array|String|Key)\d{0,3})(?:\[\])?(?:\):?|$)/.test(
    value,
  ) ||
  /^[A-Z]+(?:_[A-Z0-9]+)+$/.test(value) ||
  /^[A-Za-z_]*(?:password|passwd|pass|pwd|token|secret|key|hash|input|value)s?$/i.test(value);

/** Whether a run of characters looks generated, not written. */
export function isRandom(value: string, shortest: number): boolean {
  if (value.length < shortest) return false;
  const runs = value.slice(0, 200).match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return runs.length > 3 && (runs.join('').length / runs.length < 4 || /^[a-z\d]{24,}$/.test(value));
}

const NAMED_THING =
  /^(?:sha|aes|rsa|rfc|iso|utf|base|md|argon|pbkdf|[bs]crypt|http|oauth|err|cve|cwe|nist|tls|v)[-_]?\d|^[A-Z]+-\d+$|^[\d\W]+$|^\d+[-a-z]|@[\w.-]+\.[a-z]+$|@\d+\.|\.[a-z]{1,4}[:(]\d|[(=]|^[\da-f]{7,}$/i;

/** Whether a word looks like what people choose as a password, and not like a standard, a ticket, a date or code. */
export const isPasswordLike = (value: string): boolean =>
  value.length >= 7 &&
  /\d/.test(value) &&
  !NAMED_THING.test(value.replace(/^[\da-f]{32}$/, 'key00')) &&
  (/[!@#$%^&*+]|\d\d$/.test(value) || isRandom(value, 8));

export const isGenerated = (value: string): boolean => isPasswordLike(value) || isRandom(value, 12);
