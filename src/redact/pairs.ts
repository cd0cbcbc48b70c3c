import { isSecretOf } from './assignments.ts';

// A setting whose name is in one field and whose value is in another: in JSON, YAML, XML, HCL or a command's flags.

const field = (names: string): string =>
  `(?<![a-z])(?:${names})(?:\\\\?["']?[ \\t]{0,20}(?:=>|[:=>])\\s{0,40}|(?<=-\\w{1,20})[ \\t]{1,4})`;
const TEXT = `\\\\?(["'])([^\\n]{1,4000}?)\\\\?\\1|([^\\s"'<,;}\\\\]{1,4000})`;
const NAME = new RegExp(`${field('(?:parameter|option|variable|env|secret)?_?(?:name|key)')}(?:${TEXT})`, 'gi');
const VALUE = new RegExp(
  `(?:${field('(?:parameter|option|variable|string|secure|default)?_?val(?:ue)?')}|<string>)(?:${TEXT})`,
  'gi',
);
/** `<entry key="db.password">…</entry>` */
const ELEMENT = /(?<=\b(?:name|key)="([\w.:-]{2,80})">)[^<\n]{1,4000}(?=<\/)/g;
const RECORD_EDGE = /[{}]|\n\s{0,40}- |\n\n|\/>|&&|<\/(?!name|key|value|string)/i;
const REACH = 300;

/** The name in the same record as a value: the nearest one before it, or else the first one after it. */
function nameBeside(text: string, start: number, end: number): string | undefined {
  const before =
    text
      .slice(Math.max(0, start - REACH), start)
      .split(RECORD_EDGE)
      .at(-1) ?? '';
  const [after = ''] = text.slice(end, end + REACH).split(RECORD_EDGE, 1);
  const found = [...before.matchAll(NAME)].at(-1) ?? [...after.matchAll(NAME)][0];
  return found?.[2] ?? found?.[3];
}

export function maskPairs(text: string, mask: string): string {
  if (!/val|<string>|">/i.test(text)) return text;
  return text
    .replace(VALUE, (whole, _, quoted: string | undefined, bare: string | undefined, at: number) => {
      const value = quoted ?? bare ?? '';
      if (!isSecretOf(nameBeside(text, at, at + whole.length) ?? '', value, quoted !== undefined)) return whole;
      const start = whole.lastIndexOf(value);
      return whole.slice(0, start) + mask + whole.slice(start + value.length);
    })
    .replace(ELEMENT, (value, name: string) => (isSecretOf(name, value, true) ? mask : value));
}
