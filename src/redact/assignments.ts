import { isCode, isGenerated, isRandom, isRemoteLogin, isStandIn, PASSWORD_WORDS } from './values.ts';

type Sensitivity = 'password' | 'token' | 'if-random';

const NAME_HINT =
  /pass|pw|secret|token|key|auth|cred|salt|sig|sess|sid|pat(?![a-z])|psk|pepper|pin|wort|senha|woord|contraseña|пароль|密码|パスワード|비밀번호/i;
// `name = `, `"name": `, `--name `, `<name>`, `NAME,` and `ENV NAME `.
const NAME =
  /(?<![\w.-])(contraseña|[\w.-]{2,80}|пароль|密码|パスワード|비밀번호)(?:\\?["'`*\]]{0,2}(?:: ?(?:str|string)(?= =))?[ \t]{0,20}(:=|=>|:-|[=:：](?![=:]))\*{0,2}(?: [|>]-?\n)?[ \t]{0,20}|(>)|((?:["'],|\(| \|\|| \?\?|\) or) ?(?=["'])|`? {1,40}\| {1,40}|,|["']?[ \t]+))/g;
// A literal may be wrapped as bytes or as a secret type.
const VALUE =
  /(?:(?:\[\]byte|Buffer\.from|String::from|Secret\w{0,6}|Some)\(|[br@])?\\?(["'`])([^\n]{1,4000}?)\\?\1|["']?([^\s"'`]+)/y;
/** What comes before the name in a command that sets it, with the value after a space. */
const SETTER =
  /(?:\b(?:ENV|[sS]et[eE]nv|setx|SETX|fastcgi_param|#define)|\bset(?= -)|\b(?:config(?:ure)?|env|vars?|variables?|secrets?)[ :](?:set|put)|\bgit config)(?: [-/]{1,2}\w+)* ["']?(?:\S*[:/])?$/;
/** A field that follows a name, and is no value. */
const NEXT_FIELD = /^["']?\w+\\?["']?(?:[ \t]?(?:=>|[:=]\s)|[:=]["'\\])|^\w*value\w*\\?["']?[:=]/i;
const SECRET_KEYS =
  /(?:api|access|secret|private|priv|encryption|encrypt|enc|signing|master|auth|licen[sc]e|account|shared|client|app|application|service|role|hmac|jwt|session|subscription|webhook|admin|deploy|crypto|aes|write|storage) ?key$/;
const PASSWORD_NAMES = new RegExp(`(?:${PASSWORD_WORDS}|\\b(?:pwd|pw|psk|(?:require|ssh|store|key|db)?pass))$`);
const PLAIN_NAMES =
  /(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|object|row|next|page|continuation|host|s3|gpg) (?:key|token)$/;

function sensitivityOf(name: string): Sensitivity | undefined {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[\d_.:/\- ]+/g, ' ')
    .trim()
    .replace(/ (?:prod|production|staging|dev|test|live|old|new|value|base|data|b|hex|v)$/, '');
  if (PLAIN_NAMES.test(words) || name === 'PWD') return undefined;
  if (PASSWORD_NAMES.test(words)) return 'password';
  if (/(?:secret|token|\bcredentials?)$/.test(words) || SECRET_KEYS.test(words)) return 'token';
  if (/(?:\b(?:key|auth|salt|pepper|sig|signature|pat|session|sid)|sess(?:ion)? ?id)$/.test(words)) return 'if-random';
  return undefined;
}

/** `public key:`, and `secret:` inside an ARN, are made harmless by what comes before them. */
const isPlainAt = (text: string, at: number): boolean =>
  /^(?:key|secret):/i.test(text.slice(at, at + 7)) &&
  /(?:public|cache[ \w]*|primary|host) $|arn:\S*$/i.test(text.slice(Math.max(0, at - 70), at));

interface Assignment {
  name: string;
  value: string;
  quoted: boolean;
  /** Written as a shell or a URL writes it, not as source code or prose might. */
  literal: boolean;
  endsLine: boolean;
}

function holdsSecret({ name, value, quoted, literal, endsLine }: Assignment, sensitivity: Sensitivity): boolean {
  if (isStandIn(value) || (!quoted && isCode(value))) return false;
  if (sensitivity === 'if-random') {
    // Session ids that are UUIDs are everywhere in logs, and are no credentials.
    return (
      isRandom(value, 20) &&
      !/\s|\.[a-z]{2,4}$/.test(value) &&
      !(/sess|^key$/i.test(name) && /^(?:\d{4}-\d\d-\d\d[-_T])?[\da-f]{8}-/i.test(value))
    );
  }
  if (sensitivity === 'token') {
    if (/\s/.test(value) || /^[\d_,.]{1,11}$/.test(value) || /^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return false;
    const isSetting = literal && name === name.toUpperCase();
    return (
      value.length >= 8 &&
      (/\d/.test(value) || isSetting || isRandom(value, 12) || (quoted && /secret|key/i.test(name)))
    );
  }
  // A sentence that speaks of passwords is a label or an error message.
  if (quoted) return value.length >= 4 && !(/\s/.test(value) && /password|passphrase|characters|required/i.test(value));
  if (/^pass$/i.test(name) && !literal)
    return /\d/.test(value) && /[a-z]/i.test(value) && !/[/.]/.test(value) && value.length >= 8;
  return literal ? value.length >= 4 : value.length >= 6 && (endsLine || /[\d!@#$%^&*]/.test(value));
}

/** Whether this value is a secret, given the name that it is stored under. */
export function isSecretOf(name: string, value: string, quoted: boolean): boolean {
  const sensitivity = NAME_HINT.test(name) ? sensitivityOf(name) : undefined;
  return sensitivity !== undefined && holdsSecret({ name, value, quoted, literal: true, endsLine: true }, sensitivity);
}

/** Masks the value wherever a name says that it is a secret. */
export function maskAssignments(text: string, mask: string): string {
  if (!NAME_HINT.test(text)) return text;
  let result = '';
  let copied = 0;
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const [, name = '', sign, tag, gap] = match;
    const sensitivity = NAME_HINT.test(name) && !isPlainAt(text, match.index) ? sensitivityOf(name) : undefined;
    if (!sensitivity) {
      NAME.lastIndex = match.index + name.length;
      continue;
    }
    VALUE.lastIndex = NAME.lastIndex;
    const found = VALUE.exec(text);
    if (!found) continue;
    const quoted = found[2] !== undefined;
    const raw = found[2] ?? found[3] ?? '';
    const value = quoted ? raw : trimValue(raw, text[match.index - 1]);
    const start = found.index + found[0].lastIndexOf(raw);
    const end = start + value.length;
    // In `ok ? 'PASS' : 'FAIL'` the colon belongs to the question mark.
    if (
      sign === ':' &&
      /\?\s*["'`]?$/.test(text.slice(Math.max(0, match.index - 4), match.index)) &&
      /\s:/.test(match[0])
    )
      continue;
    if (gap && NEXT_FIELD.test(text.slice(found.index, found.index + 40))) continue;
    const endsLine = /^[ \t]*(?:#|\n|$)/.test(text.slice(end, end + 8));
    const isSet =
      gap !== undefined &&
      (quoted || endsLine || /\d/.test(value)) &&
      SETTER.test(text.slice(Math.max(0, match.index - 200), match.index));
    const isFlag = ((name.startsWith('-') && gap?.trim() === '') || isSet) && !value.startsWith('-');
    // After a bare space the next word is usually prose, so it has to look generated.
    const isFallback = gap !== undefined && /["'],|\|\||[?)]/.test(gap) && /[_A-Z]/.test(name);
    const isProse = gap !== undefined && !isFlag && !isFallback && !(gap === '(' && /\b(?:set|with)/.test(name));
    const literal = isFlag || tag !== undefined || (sign === '=' && match[0] === `${name}=`);
    if (isProse && sensitivity === 'token' && isRemoteLogin(value)) continue;
    const isVariable = /^[A-Z\d]*_[A-Z\d_]+$/.test(name);
    const looksSecret = isRandom(value, sensitivity === 'password' ? 8 : 16) || (isVariable && isGenerated(value));
    if (isProse && (sensitivity === 'if-random' || !looksSecret)) continue;
    if (holdsSecret({ name, value, quoted, literal, endsLine }, sensitivity)) {
      result += text.slice(copied, start) + mask;
      copied = end;
    }
    // A quoted value that was left alone may itself be a name, as in `key="DbPassword" value="…"`.
    if (copied === end || !quoted) NAME.lastIndex = Math.max(NAME.lastIndex, end);
  }
  return result + text.slice(copied);
}

/** An unquoted value ends before the punctuation, tag or parameter that follows it. */
function trimValue(raw: string, before: string | undefined): string {
  const next =
    before === '?' || before === '&' ? /[&#]/ : /<\/|[;&](?=[A-Za-z_]{2,30}(?:=|$))|,(?=[A-Za-z]{4,30}=)|[，。、]|\\n/;
  const [value = ''] = raw.split(next, 1);
  return value.endsWith('...') ? value : value.replace(/[,;.)}\]]{1,4}$/, '');
}
