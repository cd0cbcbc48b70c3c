import { describe, expect, test } from 'vitest';
import { redact } from '../../src/redact/redact.ts';
import { withTimeLimit } from '../../src/system/time-limit.ts';
import { begin, nextBriefing } from '../support/agent.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';
import { hexLike, secretLike } from '../support/secrets.ts';

const upper = (length) => secretLike(length, 'ABCDEFGHIJKLMNOPQRSTUVW234567');
const PASSWORD = ['Walnut', 'glacier42'].join('.');
const pem = (kind) => `-----BEGIN ${kind} KEY-----`;

describe('secrets', () => {
  test.each([
    `ghp_${secretLike(36)}`,
    `github_pat_${secretLike(22)}_${secretLike(59)}`,
    `glpat-${secretLike(20)}`,
    `AKIA${upper(16)}`,
    `sk-ant-api03-${secretLike(93)}`,
    `sk_live_${secretLike(24)}`,
    `xoxb-1234567890-${secretLike(24)}`,
    `AIza${secretLike(35)}`,
    `npm_${secretLike(36)}`,
    `hf_${secretLike(34)}`,
    `acme_live_${secretLike(31)}7`,
    `SG.${secretLike(22)}.${secretLike(43)}`,
    `eyJ${secretLike(17)}.eyJ${secretLike(40)}.${secretLike(43)}`,
  ])('vendor shape %# is masked', (token) => {
    expect(redact(`Try ${token} there.`)).toBe('Try [REDACTED] there.');
  });

  test.each([
    'DB_PASS=§',
    '  password: §',
    'password: |\n  §',
    '{"clientPassword": "§"}',
    '<password>§</password>',
    '<add key="DbPassword" value="§"/>',
    'Server=db;Password=§;Encrypt=true',
    "process.env.DB_PASSWORD || '§'",
    'source.setPassword("§")',
    "smtp.login('ci', '§')",
    'postgres://app:§@db:5432/shop',
    'app:§@tcp(db:3306)/shop',
    'db:5432:shop:app:§',
    'db:5439:shop:app:§',
    'mysql -u root -p§ shop',
    'curl -u ci:§ https://example.com',
    'keytool -storepass § -list',
    'echo § | docker login -u ci --password-stdin',
    "ConvertTo-SecureString '§' -AsPlainText",
    "CREATE USER a IDENTIFIED BY '§';",
    'machine example.com login ci password §',
    'the password for staging is §, change it later',
    'log in as qa@example.com / § and look',
    "the pw's §, change it later",
    'Das Passwort dafür lautet §, danke.',
    'пароль §, спасибо',
    'use § as the password',
    '服务器的密码是§，谢谢',
  ])('a password in %j is masked', (context) => {
    expect(redact(context.replace('§', PASSWORD))).toBe(context.replace('§', '[REDACTED]'));
  });

  test.each([
    'ENCRYPTION_KEY=§',
    'aws configure set aws_secret_access_key §',
    'Authorization: Bearer §',
    'X-Api-Key: §',
    'var hmacSecret = []byte("§")',
    'https://example.com/a?sig=§&se=2031',
    'They sent the new API key, here it is:\n\n§\n\nTry it.',
    '§ is the deploy token',
  ])('a key in %j is masked', (context) => {
    expect(redact(context.replace('§', `7${secretLike(39)}`))).toBe(context.replace('§', '[REDACTED]'));
  });

  test.each([
    ['PASSWORD=§', 'correcthorse'],
    ['passphrase = "§"', 'four plain words here'],
    ['Cookie: §', `sid=${secretLike(32)}; theme=dark`],
    ['proxy_set_header Authorization "Basic §";', btoa(`ci:${PASSWORD}`)],
    ['before\n§', `${pem('RSA PRIVATE')}\n${secretLike(64)}\n${secretLike(64)}`],
  ])('%j is masked', (context, secret) => {
    expect(redact(context.replace('§', secret))).toBe(context.replace('§', '[REDACTED]'));
  });
});

test.each([
  `commit ${hexLike(40)} rotated the token`,
  `sha256:${hexLike(64)}`,
  `"integrity": "sha512-${secretLike(86)}=="`,
  'session_id: 3f2b8c1e-9d4a-4f6b-8a2c-1e5d7f9b3c4a',
  'export GITHUB_TOKEN=$TOKEN',
  'Authorization: Bearer <your-token>',
  'API_KEY=your-api-key-here',
  'client_secret: env.AUTH0_CLIENT_SECRET,',
  'const password = await prompt("Password: ");',
  'password: string;',
  'PRIVATE_KEY=~/.ssh/id_ed25519',
  'max_tokens=4096',
  '{"Key": "2025/03/INV-B7X64DHW.pdf"}',
  'STRIPE_SECRET_KEY=sk_test_...',
  'Add a --db-password option',
  'The password is hashed with argon2id, see RFC-9106 and src/auth2.ts:14.',
  'Password resets broke on 2026-03-14 in v2.14.10',
  `Cache restored from key: Linux-${hexLike(64)}`,
  'arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-a1B2c3',
  `# public key: age1${secretLike(58).toLowerCase()}`,
  `${pem('PUBLIC')}\n${secretLike(64)}`,
  'git@example.com:shop/api.git and http://localhost:3000/@scope/a',
])('look-alike %# is left alone', (text) => {
  expect(redact(text)).toBe(text);
});

// Any of these would take minutes if a pattern were quadratic.
test.each(['a', 'a_', 'eyJ', 'password=', 'password ', 'key ', '://a:', 'a:', 'login(', 'echo ', 'curl -u ', ' ', '"'])(
  'half a megabyte of %j is scanned to its end',
  (piece) => {
    const text = `token login @ -stdin ${piece.repeat(5e5 / piece.length)}\nghp_${secretLike(36)}`;
    withTimeLimit(30_000, () => expect(redact(text).slice(-10)).toBe('[REDACTED]'));
  },
);

test('no way into the store lets a secret reach the disk, even one that a cut would split', async () => {
  const box = new Sandbox();
  box.settings({ redactPatterns: ['ACME-\\d{6}'] });
  const secret = secretLike(36);
  const said = `use ghp_${secret} ACME-123456`;
  const agent = begin(box).prompt(said).remark(said).refused('ls', said).tool('TaskCreate', { subject: said }, '#1');
  agent.fails(`npm test ${'x '.repeat(985)} ${said}`, `Error: ${said}`).summary(`rule: ${said}`);
  agent.hook('stop', { last_assistant_message: said });
  box.write('.claude/memory/SESSION.md', `${box.sessionFile}- ${said} by hand\n`);
  agent.sc('decide', said, '--why', said, '--rejected', said, '--share');
  agent.sc('spec', 'new', 'a', '--title', said);
  agent.sc('target', 'a', said, said);
  await agent.scAwaited('rollover', said, said, said);
  const briefing = agent.compact();
  const shared = ['specs', 'decisions'].map((folder) => Object.values(treeOf(box.path(`.claude/${folder}`))).join(''));
  expect(shared).not.toContain('');
  const written = briefing + box.stored + shared.join('');
  expect(written).toContain('use [REDACTED] [REDACTED]');
  expect(written).not.toMatch(new RegExp(`${secret.slice(0, 8)}|ACME-1`));
});

test('the redact command is the same filter', async () => {
  const box = new Sandbox({ git: false });
  expect((await box.awaited(['redact'], { input: `a\r\nDB_PASS=${PASSWORD}\r\n` })).stdout).toBe(
    'a\r\nDB_PASS=[REDACTED]\r\n',
  );
  expect(await box.jsonAwaited('redact', '--text', 'plain')).toEqual({ text: 'plain', changed: false });
});

test('a bare answer to a question for a password is masked, and one to any other question is not', () => {
  const box = new Sandbox();
  const [first, second, id] = [0, 1, 2].map(() => `7${secretLike(14)}`);
  const agent = begin(box).prompt('Connect.').reply('I need the database password. What is it?').stop();
  agent.prompt(first).tool('AskUserQuestion', {}, 'ok', { answers: { 'Which API key?': second } });
  agent.reply('Which order failed?').prompt(id).stop();
  expect([first, second, id].map((word) => box.stored.includes(word))).toEqual([false, false, true]);
});

test('a secret in the name of a branch or a file is not stored, and is no drift', () => {
  const box = new Sandbox();
  const secret = `ghp_${secretLike(36)}`;
  box.git('switch', '-qc', `try/${secret}`);
  box.write(secret, '');
  begin(box).prompt('Go.').edit('a.ts').stop().exit();
  expect(nextBriefing(box)).not.toContain('branch is now');
  expect(box.json('diff').branch).toEqual({ before: 'try/[REDACTED]', now: 'try/[REDACTED]' });
  expect(box.stored).not.toContain(secret);
  expect(box.json('validate').ok).toBe(true);
});

test('a password that answers a question is masked in the queue too', () => {
  const agent = begin(new Sandbox()).prompt('Migrate it.').reply('What is the database password?');
  agent.row({ type: 'queue-operation', operation: 'enqueue', content: PASSWORD });
  agent.prompt(PASSWORD).reply('Connected.').stop();
  expect(agent.box.stored).toContain('Connected.');
  expect(agent.box.stored).not.toContain(PASSWORD);
});
