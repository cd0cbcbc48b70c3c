import type { Context } from './context.ts';
import { isCode, isGenerated, isRandom, isStandIn } from './values.ts';

const ARGUMENT = `"[^"\\n]{1,200}"|'[^'\\n]{1,200}'|[^\\s"']{3,}`;
const after = (before: RegExp): RegExp => new RegExp(`(${before.source})(${ARGUMENT})`, 'g');
/** A command that stores a secret or a deployment's variable, whatever it is called there. */
const STORES_SECRET =
  /\b(?:secrets?(?: versions)?[ :](?:set|put|create|add|update)|(?:create|put|update)[ -](?:secret|parameter)|env[ :](?:add|set|create)|kv put|vault write|Set-\w{0,12}Secret|config set --secret)\b/
    .source;
const STORING_HINT = 'secret|parameter|env add|env set|env create|env:|kv put|vault write';

const ADDRESSES: Context[] = [
  { hint: '://', pattern: /(:\/\/[^\s:/@]{0,100}:)((?!\d{1,5}\/)[^\s"']{1,200})(?=@[\w[])/g },
  { hint: '://', pattern: /(:\/\/)([\w-]{20,200})(?=:?@)/g, accepts: (value) => isRandom(value, 20) },
  {
    hint: '@',
    pattern: /((?<![\w.:/-])[\w.-]{1,40}:)([^\s"'/]{4,100})(?=@(?:tcp\(|unix\(|[\w.-]{1,100}:\d{2,5}\b))/g,
    accepts: (value) => !/^[\w.-]+@sha\d+$/.test(value) && isGenerated(value),
  },
  { hint: 'sqlplus|oracle:', pattern: /((?:sqlplus (?:-\w )?|oracle:thin:)\w{1,40}\/)([^\s@]{3,100})(?=@)/g },
  {
    hint: 'hooks.|hooks/|hook.',
    pattern:
      /(hooks\.slack\.com\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/|webhook\.office\.com\/\w+\/|hooks\.zapier\.com\/hooks\/)([\w/@-]{16,})/g,
  },
  // What signs a URL, or stands for a session in one.
  {
    hint: 'sig|hmac|code=|jwt=|key=|auth=|sid=|sessionid=|ticket=',
    pattern:
      /([?&;](?:[\w-]{0,20}[-_])?(?:sig|signature|hmac|code|jwt|key|auth|sid|j?sessionid|ticket)=)([\w%+/=~.-]{10,})/gi,
    accepts: (value) => isRandom(value, 10) && /\d/.test(value) && !/\.[a-z]{2,4}$|^[\da-f]{8}-/.test(value),
  },
  { hint: 'infura|alchemy', pattern: /((?:infura\.io|alchemy(?:api)?\.(?:com|io))\/v\d\/)([\w-]{20,})/g },
];

const HEADERS: Context[] = [
  {
    hint: 'authorization|bearer',
    pattern:
      /(authorization(?:["']?\]?[ \t]{0,3}[:=,][ \t]{0,3}["'`]?| ["'])(?:[a-z-]{3,12} )?|\bbearer )([\w.~+/=:|-]{8,})/gi,
    accepts: (value) => !isCode(value) && (/[\d=]/.test(value) || isRandom(value, 12)),
  },
  {
    hint: 'basic ',
    pattern: /(\bBasic )([A-Za-z0-9+/]{12,400}={0,2})/g,
    accepts: (value) => /^[ -~]+:[ -~]*$/.test(Buffer.from(value, 'base64').toString()),
  },
  {
    hint: 'cookie| -b ',
    pattern:
      /(cookies?(?:["']?\]?[ \t]{0,3}[:=][ \t]{0,3}["'`]?|["'], ?["'])|(?:--cookie[ =]| -b )["']?)([\w.-]{1,80}=[^\n"']{8,})/gi,
    accepts: (value) =>
      value.split(/[=;]/).some((part) => isRandom(part, /\d/.test(part) ? 10 : 12) || /^(?=.*\d)\w{20,}$/.test(part)),
  },
];

const COMMANDS: Context[] = [
  { hint: 'mysql|maria', pattern: after(/\b(?:mysql|mariadb)[\w-]{0,10} (?:[^\n|;&]{0,200}? )?-p/) },
  {
    hint: ' -p | -a |-w ',
    pattern: after(
      /\b(?:sshpass -p|(?:login|mongo\w{0,8}) (?:[^\n|;&]{0,200}? )?-p|redis-cli (?:[^\n|;&]{0,200}? )?-a|(?:ldap\w{3,8}|security add-[\w-]{8,20}) [^\n|;&]{0,200}?-w|(?:sqlcmd|mosquitto_\w{3}|(?:un)?zip) (?:[^\n|;&]{0,200}? )?-P) /,
    ),
  },
  {
    hint: 'curl |http ',
    pattern: /(\b(?:curl|http) (?:[^|;&]{0,300}? )?(?:-u|--user|-a)[ =]?["']?[^\s:"']{1,80}:(?!\/\/))([^\s"']{3,})/g,
  },
  // Some services take the key as the user's name.
  {
    hint: ' -u | --user ',
    pattern: /( (?:-u|--user) ["']?)([\w-]{20,200})(?=:)/g,
    accepts: (value) => isRandom(value, 20),
  },
  {
    hint: 'pass:|htpasswd|smbclient|net user|wpa_pass',
    pattern: after(
      /-(?:pass(?:in|out|word)?) pass:|htpasswd -\w{0,3}b\w{0,3} \S{1,200} \S{1,80} |smbclient [^\n]{0,200}?-U ["']?[\w\\.-]{1,60}%|net user \w{1,40} (?!\/)|wpa_passphrase \S{1,60} /,
    ),
  },
  { hint: 'securestring', pattern: /(ConvertTo-SecureString (?:-\w{1,20} ){0,3}["'])([^"'\n]{1,200})/gi },
  {
    hint: `-stdin|with-token|sudo -s|chpasswd|${STORING_HINT}`,
    pattern: new RegExp(
      `(\\b(?:echo(?: -n)?|printf(?: ['"]?%s['"]?)?) )(${ARGUMENT})(?= ?\\|[^\\n|]{0,200}?(?:password-stdin|with-token|sudo -S|chpasswd|${STORES_SECRET}))`,
      'g',
    ),
  },
  {
    hint: STORING_HINT,
    pattern: after(
      new RegExp(
        `(?=\\S{0,20}[sS]ecret|kv |vault )${STORES_SECRET}(?:[^\\n|;&]|\\\\\\n){0,300}? (?:(?:--(?:value|secret-string|body|data)|-b|-(?:Secret)?(?:Value|Secret))[ =]|value=|<<< ?)`,
      ),
    ),
  },
  { hint: 'vault login', pattern: /(\bvault login )([\w.-]{12,200})/g, accepts: isGenerated },
  { hint: 'auth ', pattern: /((?:^|> )AUTH (?:\w{1,40} )?)(\S{6,200})$/gm, accepts: isGenerated },
];

const FILES_AND_CODE: Context[] = [
  {
    hint: "identified |password '|password n'",
    pattern: /((?:identified (?:with \w{1,40} )?by|password) N?')([^'\n]{3,200})(?=')/gi,
  },
  {
    hint: 'login',
    pattern: /(\blogin\s{1,8}\S{1,80}\s{1,8}password[ \t]{1,8})(\S{4,})/g,
    accepts: (value) => isGenerated(value) || value.length >= 10,
  },
  { hint: ':', pattern: /(^[\w.*-]{1,100}:\d{4}:[\w*-]{1,60}:[\w-]{1,60}:)(\S{4,})$/gm },
  // The last of several literals in a call that logs in: `login('qa', '…')`, `auth=('ci', '…')`.
  {
    hint: 'auth|login|credential|connect|client|twilio|signin|sign_in',
    pattern:
      /((?:auth|login|credentials?|connect|connection|client|twilio'\)|sign_?in)\w{0,20}[ =:]{0,3}[([](?:[^(),\n]{1,200}, ?){0,3}?["'][^"'\n]{1,100}["'], ?["'])([^"'\s]{6,200})(?=["'])(?<=[\d!#%&*].{0,40})/gi,
    accepts: isGenerated,
  },
  {
    hint: 'variable "',
    pattern: /(variable "\w{0,40}(?:password|secret|token|api_key)" \{[^{}]{0,300}?default\s{1,20}= ")([^"\n]{4,200})/g,
  },
  { hint: 'private-lines', pattern: /(Private-Lines: \d{1,3}\n)((?:[A-Za-z0-9+/=]{4,80}\n){1,99})/g },
];

/** Places in URLs, headers, command lines, files and code where a secret goes. */
export const SYNTAX = [...ADDRESSES, ...HEADERS, ...COMMANDS, ...FILES_AND_CODE];

const STORING_ARGUMENTS = new RegExp(`(${STORES_SECRET} )([^\\n|;&]+)`, 'g');
const NAME_OR_PATH = /^[a-z\d]+(?:[-_/.][a-z\d]+)+$|^[A-Z\d_]+$|^[-/]/;

/** A command that stores secrets may take any number, in any place, so there they are known by their looks. */
export function maskStoredValues(text: string, mask: string): string {
  if (!/secret|parameter|env[ :]|kv put|vault write/i.test(text)) return text;
  const isSecret = (word: string): boolean =>
    /\d/.test(word) && isGenerated(word) && !NAME_OR_PATH.test(word) && !isStandIn(word);
  return text.replace(
    STORING_ARGUMENTS,
    (_, command: string, args: string) =>
      command + args.replace(/[^\s"'`=]{7,}(?:==?(?![^\s"']))?/g, (word) => (isSecret(word) ? mask : word)),
  );
}
