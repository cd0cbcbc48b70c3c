import type { Context } from './context.ts';
import { isCode, isPasswordLike, isRandom, isStandIn, PASSWORD_WORDS } from './values.ts';

const PASSWORD = `${PASSWORD_WORDS}|pw`;
const TOKEN = 'key|token|secret|cred|schlüssel|clave|clé|ключ|токен|密钥|令牌|キー|トークン|토큰';
const WORD = `[!#-&(-+\\--_a-~]{5,200}[\\w!#$%&*@=]`;

const isUnwordlike = (value: string): boolean =>
  !isCode(value) &&
  (/^["'`]/.test(value) || (value.length >= 6 && /[\d!@#$%^&*]|-\w+-/.test(value)) || value.length >= 15);

// Commits, digests, UUIDs and paths are often named in the same sentence as a token.
const isToken = (value: string): boolean =>
  isRandom(value, 20) && !/^[\da-f]{40}$|^[\da-f]{8}-|\/[a-z]{3,}\/|^sha\d|-[\da-f]{40}/.test(value);

/** Secrets that a sentence gives away, in several languages. */
export const PROSE: Context[] = [
  {
    hint: PASSWORD,
    pattern:
      /((?:\b(?:password|passphrase|passcode|pw)\b(?: (?:for|of|on|to|in) [^\n.,]{1,50}?)?(?: is(?: now| still| just)?:?| was| to|'s|:) )|(?:密码|口令|パスワード)(?:是|为|は)[ :：]{0,2})("[^"\n]{4,100}"|'[^'\n]{4,100}'|`[^`\n]{4,100}`|[!-~]{5,200}[\w!#$%&*@])/gi,
    accepts: isUnwordlike,
  },
  // Whatever the grammar, the first word with a digit soon after "password" is judged by its looks.
  {
    hint: PASSWORD,
    pattern: new RegExp(
      `((?:${PASSWORD_WORDS}|\\bpw\\b)(?![\\w(./-])(?:(?!\\. )[^\\n=]){0,60}?(?<![!#-&(-+\\--9;-_a-~]))((?=\\S{0,40}\\d)${WORD})`,
      'gi',
    ),
    accepts: isPasswordLike,
  },
  {
    hint: 'login|log in|signin|sign in|cred|account|pass|账号|ログイン',
    pattern: new RegExp(
      `((?:log ?in|sign ?in|creds|credentials|account|user ?\\/ ?pass\\w{0,4}|账号|ログイン)[^\\n]{0,60}?[\\w\`](?: \\/ | and | with )["'\`]?)(${WORD})`,
      'gi',
    ),
    accepts: (value) => isPasswordLike(value) && !value.includes('/'),
  },
  // `user:password`, after a word that announces it or with a user that every system has.
  {
    hint: 'login|log in|signin|sign in|cred|account|auth|user|admin:|root:',
    pattern:
      /((?:\b(?:log ?in|sign ?in|cred(?:ential)?s?|account|user(?:name)?)\b|auth\b)(?:(?!\. )[^\n]){0,40}?[\s"'`=(][\w.@+-]{1,60}:|(?<![\w./:-])(?:admin|root):)([^\s"'`:/,;]{6,200}[\w!#$%&*@=])(?![\w:/])/gi,
    accepts: (value) => isPasswordLike(value) && !isCode(value),
  },
  {
    hint: TOKEN,
    pattern:
      /((?:(?<!(?:public|cache|primary|idempotency|host|gpg|rsa|from|site|publishable) )\b(?:key|token|secret|credentials?)\b|schlüssel|clave|clé|ключ|токен|密钥|令牌|キー|トークン|토큰)(?:(?!commit|sha|hash|id\b|fingerprint)[^\n=./]){0,60}?(?:[ \t"'`:(是は：]|\n[\s`]{0,8}))([\w+/-]{20,}={0,2})(?![\w./-]{2})/gi,
    accepts: isToken,
  },
  {
    hint: `${TOKEN}|password`,
    pattern:
      /((?<![\w./+-]))([\w+/-]{20,200}={0,2})(?=["'`]? (?:is|as|for) (?:the|my|our|your) (?:\w{1,20} ){0,2}(?<!(?:public|cache) )(?:key|token|secret|password)\b)/g,
    accepts: isToken,
  },
  {
    hint: 'as the password|as password',
    pattern: /((?<!\S)["'`]?)([^\s"'`]{6,100})(?=["'`]? as (?:the )?password)/g,
    accepts: isPasswordLike,
  },
  {
    hint: 'mnemonic|seed phrase|recovery phrase',
    pattern:
      /((?:mnemonic|(?:seed|recovery) phrase)(?:["']? ?[:=] ?| is:? )["']?)((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b/gi,
  },
];

/** Whether a message of one word answers a question that asked for a password or a key. */
export function isSecretAnswer(question: string, answer: string): boolean {
  const word = answer.trim();
  if (word.length < 6 || /\s/.test(word) || isStandIn(word) || !(isPasswordLike(word) || isRandom(word, 10)))
    return false;
  return new RegExp(`${PASSWORD_WORDS}|\\b(?:key|token|secret)\\b|密钥|トークン`, 'i').test(question.slice(-200));
}
