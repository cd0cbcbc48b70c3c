import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { resolveSetup } from '../../src/install/manifest.ts';
import { originalOf, withOurEntries, withoutOurEntries } from '../../src/install/registration.ts';
import { Sandbox } from '../support/sandbox.ts';

test.each(['{\n  "theme": "Dracula" // was "Default" \n}\n', '/* none yet */\n', '// none yet '])(
  'the commented settings %j come back byte for byte',
  (text) => {
    const box = new Sandbox();
    const file = box.write(`${box.home}/.gemini/settings.json`, text);
    box.sc('install', '--host', 'gemini');
    box.sc('uninstall');
    expect(box.read(file)).toBe(text);
  },
);

// Each `_` is a place for space and comments, and each `?` for a trailing comma.
const SHAPES = [
  '_',
  '_{_}_',
  '_{_"url"_:_"http://a"_?}_',
  '{_"hooks":_{_}_,_"mcpServers":{_"db":{}_?}_?}',
  '{"hooks":{_"SessionEnd":[_]_,_"Stop":[_{"hooks":[]}_?]_,_"AfterTool":[_{}_?]_?}_?}',
];
const TRIVIA = [' ', '\t', '\n', '\r\n', '\n  ', '// a\n', ' // "b", \n', '//\r\n', '/* c, */', '/* // d\n*/'];

test('any mix of comments, commas and line ends comes back byte for byte', () => {
  const gap = fc.array(fc.constantFrom(...TRIVIA), { maxLength: 3 }).map((parts) => parts.join(''));
  const gaps = fc.array(fc.tuple(gap, fc.boolean()), { minLength: 20, maxLength: 20 });
  const hosts = fc.constantFrom(resolveSetup('gemini'), resolveSetup('qwen'));
  const comesBack = fc.property(hosts, fc.constantFrom(...SHAPES), gaps, (setup, shape, fills) => {
    let next = 0;
    const text = shape.replace(/[_?]/g, (mark) => {
      const [trivia, hasComma] = fills[next++];
      return mark === '_' ? trivia : hasComma ? `,${trivia}` : '';
    });
    const installed = withOurEntries(setup, text);
    expect(parse(installed).hooks.SessionEnd).toHaveLength(1);
    expect(withoutOurEntries(setup, installed, originalOf(setup, text))).toBe(text);
  });
  fc.assert(comesBack, { seed: 1, numRuns: 300 });
});
