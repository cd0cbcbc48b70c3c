import { isCode, isRandom, isStandIn } from './values.ts';

type Sensitivity = 'password' | 'token' | 'if-random';

const NAME_HINT = /pass|pw|secret|token|key|auth|cred|salt|sig|sess|psk|pepper|pin|pat\b|密码|パスワード/i;
// `name = `, `"name": `, `--name `, `<name>`, `ENV NAME ` and `name: NAME \n value: `.
const NAME =
  /(?<![\w.-])([\w.-]{2,80}|密码|パスワード)(?:\\?["'`*\]]{0,2}(?:: ?(?:str|string)(?= =))?[ \t]{0,20}(:=|=>|[=:：](?![=:]))\*{0,2}[ \t]{0,20}|(>)|(["'], ?(?=["'])|"?,?\s{1,40}"?value"?[:=] ?|[ \t]+))/g;
const VALUE = /\\?(["'`])([^\n]{1,4000}?)\\?\1|["']?([^\s"'`]+)/y;
const SECRET_KEYS =
  /(?:api|access|secret|private|priv|encryption|encrypt|enc|signing|master|auth|licen[sc]e|account|shared|client|app|application|service|role|hmac|jwt|session|subscription|webhook|admin|deploy|crypto|aes|write|storage) ?key$/;
const PLAIN_NAMES =
  /(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|object|row|next|page|continuation|host|s3|gpg) (?:key|token)$/;

function sensitivityOf(name: string): Sensitivity | undefined {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[\d_.\- ]+/g, ' ')
    .trim()
    .replace(/ (?:prod|production|staging|dev|test|live|old|new|value|base|data|b|hex|v)$/, '');
  if (PLAIN_NAMES.test(words) || name === 'PWD') return undefined;
  if (
    /(?:password|passwd|passphrase|passcode|requirepass|密码|パスワード|\b(?:pass|pwd|pw|psk|sshpass|storepass|keypass|dbpass))$/.test(
      words,
    )
  )
    return 'password';
  if (/(?:secret|token|\bcredentials?)$/.test(words) || SECRET_KEYS.test(words)) return 'token';
  if (/(?:\b(?:key|auth|salt|pepper|sig|signature|pat|session|sid)|sess(?:ion)? ?id)$/.test(words)) return 'if-random';
  return undefined;
}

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
    return isRandom(value, 20) && !/\s/.test(value) && !(/sess|^key$/i.test(name) && /^[\da-f]{8}-/i.test(value));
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

/** Masks the value wherever a name says that it is a secret. */
export function maskAssignments(text: string, mask: string): string {
  if (!NAME_HINT.test(text)) return text;
  let result = '';
  let copied = 0;
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const [, name = '', sign, tag, gap] = match;
    const sensitivity = NAME_HINT.test(name) ? sensitivityOf(name) : undefined;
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
    const start = found.index + found[0].indexOf(raw);
    const end = start + value.length;
    const isFlag = gap !== undefined && (name.startsWith('-') || gap.includes('value')) && !value.startsWith('-');
    // After a bare space the next word is usually prose, so it has to look generated.
    const isProse = gap !== undefined && !isFlag && !(gap.includes(',') && /[_A-Z]/.test(name));
    const literal = isFlag || tag !== undefined || (sign === '=' && match[0] === `${name}=`);
    const endsLine = /^[ \t]*(?:#|\n|$)/.test(text.slice(end, end + 8));
    if (isProse && !(sensitivity !== 'if-random' && isRandom(value, sensitivity === 'password' ? 8 : 16))) continue;
    if (holdsSecret({ name, value, quoted, literal, endsLine }, sensitivity)) {
      result += text.slice(copied, start) + mask;
      copied = end;
    }
    NAME.lastIndex = Math.max(NAME.lastIndex, end);
  }
  return result + text.slice(copied);
}

/** An unquoted value ends before the punctuation, tag or parameter that follows it. */
function trimValue(raw: string, before: string | undefined): string {
  const next = before === '?' || before === '&' ? /[&#]/ : /<\/|[;&](?=[A-Za-z_]{2,30}(?:=|$))|[，。、]|\\n/;
  const [value = ''] = raw.split(next, 1);
  return value.replace(/[,;.)}\]]{1,4}$/, '');
}
