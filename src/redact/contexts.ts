import { isCode, isRandom, isStandIn } from './values.ts';

/** `pattern` captures what comes before the secret, then the secret. `hint` spares compiling it for most texts. */
interface Context {
  hint: RegExp;
  pattern: RegExp;
  accepts?: (value: string) => boolean;
}

const ARGUMENT = `"[^"\\n]{1,200}"|'[^'\\n]{1,200}'|[^\\s"']{3,}`;
const after = (before: RegExp, flags = 'g'): RegExp => new RegExp(`(${before.source})(${ARGUMENT})`, flags);
const isUnwordlike = (value: string): boolean =>
  !isCode(value) &&
  (/^["'`]/.test(value) || (value.length >= 6 && /[\d!@#$%^&*]|-\w+-/.test(value)) || value.length >= 15);

const CONTEXTS: Context[] = [
  { hint: /:\/\//, pattern: /(:\/\/[^\s:/@]{0,100}:)((?!\d{1,5}\/)[^\s"']{1,200})(?=@[\w[])/g },
  { hint: /:\/\//, pattern: /(:\/\/)([\w-]{20,200})(?=:?@)/g, accepts: (value) => isRandom(value, 20) },
  {
    hint: /hooks?[./]/,
    pattern:
      /(hooks\.slack\.com\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/|webhook\.office\.com\/\w+\/|hooks\.zapier\.com\/hooks\/)([\w/@-]{16,})/g,
  },
  {
    hint: /authorization|bearer/i,
    pattern: /(authorization["']?\]?[ \t]{0,3}[:=,][ \t]{0,3}["'`]?(?:[a-z-]{3,12} )?|\bbearer )([\w.~+/=:|-]{8,})/gi,
    accepts: (value) => !isCode(value) && (/[\d=]/.test(value) || isRandom(value, 12)),
  },
  {
    hint: /cookie|curl/i,
    pattern: /(cookie["']?:[ \t]{0,3}["']?|(?:--cookie| -b) ["']?)([\w.-]{1,80}=[^\n"']{8,})/gi,
    accepts: (value) => value.split(/[=;]/).some((part) => isRandom(part, 12)),
  },
  { hint: /mysql|maria/, pattern: after(/\b(?:mysql|mariadb)[\w-]{0,10} (?:[^\n|;&]{0,200}? )?-p/) },
  {
    hint: / -[pawP] /,
    pattern: after(
      /\b(?:sshpass -p|(?:login|mongo\w{0,8}) (?:[^\n|;&]{0,200}? )?-p|redis-cli (?:[^\n|;&]{0,200}? )?-a|ldap\w{3,8} [^\n|;&]{0,200}?-w|(?:sqlcmd|mosquitto_\w{3}|zip) (?:[^\n|;&]{0,200}? )?-P) /,
    ),
  },
  {
    hint: /curl|http/,
    pattern: /(\b(?:curl|http) (?:[^|;&]{0,300}? )?(?:-u|--user|-a)[ =]?["']?[^\s:"']{1,80}:(?!\/\/))([^\s"']{3,})/g,
  },
  {
    hint: /pass:|htpasswd|--body/,
    pattern: after(
      /-(?:pass(?:in|out|word)?) pass:|htpasswd -\w{0,3}b\w{0,3} \S{1,200} \S{1,80} |secret set \w{1,80} --body /,
    ),
  },
  {
    hint: /identified|password '/i,
    pattern: /((?:identified (?:with \w{1,40} )?by|password) ')([^'\n]{3,200})(?=')/gi,
  },
  { hint: /login/, pattern: /(\blogin\s{1,8}\S{1,80}\s{1,8}password[ \t]{1,8})(\S{4,})/g, accepts: isUnwordlike },
  { hint: /:\d{4}:/, pattern: /(^[\w.*-]{1,100}:\d{4}:[\w*-]{1,60}:[\w-]{1,60}:)(\S{4,})$/gm },
  {
    hint: /pass|pw|密码|口令|パスワード/i,
    pattern:
      /((?:\b(?:password|passphrase|passcode|pw)\b(?: (?:for|of|on|to|in) [^\n.,]{1,50}?)?(?: is(?: now| still| just)?:?| was| to|'s|:) )|(?:密码|口令|パスワード)(?:是|为|は)[ :：]{0,2})("[^"\n]{4,100}"|'[^'\n]{4,100}'|`[^`\n]{4,100}`|[!-~]{5,200}[\w!#$%&*@])/gi,
    accepts: isUnwordlike,
  },
  {
    hint: /key|token|secret|cred|密钥|令牌|キー|トークン/i,
    pattern:
      /((?:(?<!(?:public|cache|primary|idempotency|host|gpg|rsa) )\b(?:key|token|secret|credentials?)\b|密钥|令牌|キー|トークン)(?:(?!commit|sha|hash|id\b|fingerprint)[^\n=./]){0,50}?[\s"'`:(是は])([\w+/-]{20,}={0,2})(?![\w./-]{2})/gi,
    accepts: (value) => isRandom(value, 20) && !/^[\da-f]{40}$|^[\da-f]{8}-|\/[a-z]{3,}\//.test(value),
  },
];

export function maskContexts(text: string, mask: string): string {
  return CONTEXTS.reduce(
    (current, { hint, pattern, accepts }) =>
      hint.test(current)
        ? current.replace(pattern, (whole, before: string, value: string) =>
            isStandIn(value.replace(/^["'`]|["'`]$/g, '')) || accepts?.(value) === false ? whole : before + mask,
          )
        : current,
    text,
  );
}
