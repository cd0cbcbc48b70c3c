import { expect, test, vi } from 'vitest';
import { LogWriter } from '../../src/hosts/opencode/log-writer.ts';
import { redact, withoutPrivate } from '../../src/redact/redact.ts';
import { begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';

test.each([
  ['a <private>x</private> b', 'a § b'],
  ['a <PRIVATE>x\n\ny</Private > b <private why="hr">z</private> c', 'a § b § c'],
  ['a <private>x <private>y</private> z</private> b', 'a § b'],
  ['a <private>x <private>y</private> z', 'a §'],
  ['a <private>x</private> b <private>y\nz', 'a § b §'],
  ['a &lt;private&gt;x&lt;/private&gt; b', 'a § b'],
  ['a <pri\u200bvate>x</private> b', 'a § b'],
  ['a </private> b <private-key>c', 'a </private> b <private-key>c'],
])('typed %j is kept as %j', (typed, kept) => {
  expect(withoutPrivate(typed)).toBe(kept.replaceAll('§', '[REDACTED]'));
});

test("in anybody else's text a pair is masked, and a lone tag hides nothing", () => {
  expect(redact('<private>x</private> I left the <private> part out.')).toBe(
    '[REDACTED] I left the <private> part out.',
  );
});

test.each(['<private>quokka</private>', '<private>quokka'])(
  '%s is stored by no path that typed words take',
  (hidden) => {
    const box = new Sandbox();
    box.settings({ redactPatterns: ['ACME-\\d{6}'] });
    const said = (word) => `Mind the ${word} ${hidden}`;
    const agent = begin(box).prompt(said('prompt')).edit('a.ts').refused('ls', said('refusal'));
    agent.row({ type: 'queue-operation', operation: 'enqueue', content: said('queue') });
    agent.row({ type: 'custom-title', customTitle: said('title') });
    agent.tool('AskUserQuestion', {}, 'ok', { answers: { 'Which one?': said('answer') } });
    agent.prompt(`<command-name>/review</command-name><command-args>${said('argument')}</command-args>`);
    agent.reply('Done.').stop().sc('save', '--goal', said('goal'));
    const shown = box.sc('brief', '--transcript', agent.path) + nextBriefing(box);
    for (const word of ['prompt', 'refusal', 'queue', 'title', 'answer', 'argument', 'goal'])
      expect(box.stored).toContain(`Mind the ${word} [REDACTED]`);
    expect(shown).toContain('Mind the prompt');
    expect(shown + box.stored).not.toContain('quokka');
  },
);

test("our OpenCode plugin's log has no private words, and no file's contents", () => {
  const box = new Sandbox({ git: false });
  vi.stubEnv('XDG_DATA_HOME', `${box.home}/.local/share`);
  const writer = new LogWriter('opencode', 'ses_1');
  const part = { sessionID: 'ses_1', messageID: 'm' };
  writer.begin(box.project, false);
  writer.noteMessage({ id: 'm', sessionID: 'ses_1', role: 'user', time: { created: Date.now() } });
  writer.notePart({ ...part, id: 'p', type: 'text', text: 'Feed them <private>quokka' });
  for (const [tool, input] of Object.entries({
    bash: { command: 'cat > a.ts <<EOF\nquokka\nEOF' },
    apply_patch: { patchText: '*** Begin Patch\n*** Add File: b.ts\n+quokka\n*** End Patch' },
  }))
    writer.notePart({ ...part, id: tool, type: 'tool', tool, state: { status: 'running', input } });
  vi.unstubAllEnvs();
  const log = box.read(`${box.home}/.local/share/opencode/session-continuity/ses_1.jsonl`);
  expect(log).toMatch(/Feed them.*cat > a\.ts.*Add File: b\.ts/s);
  expect(log).not.toContain('quokka');
});
