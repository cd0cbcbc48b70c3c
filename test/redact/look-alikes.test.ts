import { expect, test } from 'vitest';
import { redact } from '../../src/redact/redact.ts';

test.each([
  'f(userPrivateKey: Uint8Array): Promise<void>',
  'sign(secretKey: Float64Array, n: number)',
  'Session: 2026-01-28-70d782f7-1a2b-4c3d-8e9f-0123456789ab',
  "ok ? 'PASS' : 'FAIL'",
  'isSet ? "password" : "none given"',
  'ssh -i key deploy@host',
  'ssh -i ~/.ssh/ci-deploy-key deploy@192.0.2.14 "docker ps"',
  'scp -i key.pem deploy2@build01.example.test:/srv/app .',
])('%s holds no secret', (text) => expect(redact(text)).toBe(text));

test.each([`{ "password" : "hunter2-Zq81" }`, `ok ? { password: 'hunter2-Zq81' } : {}`, 'password deploy@Zq81x9'])(
  '%s still does',
  (text) => expect(redact(text)).toContain('[REDACTED]'),
);
