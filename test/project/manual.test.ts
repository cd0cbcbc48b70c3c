import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import matter from 'gray-matter';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';
import { SessionEvent } from '../../src/journal/events.ts';
import { STORED_FILES } from '../../src/store/layout.ts';
import { DEFAULT_SETTINGS } from '../../src/store/settings.ts';
import { ROOT } from '../support/sandbox.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const PAGES = fastGlob.sync(['README.md', '{docs,skills}/**/*.md'], { cwd: ROOT });
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][\w-]*/g) ?? [];

function helpOf(command) {
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

const commands = buildProgram(process)
  .commands.flatMap((top) => (top.commands.length ? top.commands : [top]))
  .map((command) => {
    const help = helpOf(command);
    const [, signature] = /^Usage: session-continuity (.*)/.exec(help);
    const flags = flagsIn(help.match(/^ {2}(?:-\w, )?--[\w-]+/gm).join(' '));
    return { help, flags, name: /^[\w -]+?(?=\|| \[)/.exec(signature)[0], signature };
  });

test('every command has an example', () => {
  for (const { name, help } of commands) expect(help).toContain(`Example:\n  session-continuity ${name}`);
});

test('the command reference has each command once, with the arguments and options of its --help', () => {
  const rows = [...read('docs/commands.md').matchAll(/^\| `([a-z][^`]*)`(?: \(`(\w+)`\))? \|([^|]*)\|[^|]*\|$/gm)]
    .filter(([, , , options]) => !/^ `[^-]/.test(options))
    .map(([, usage, alias, options]) => ({ usage, alias, options }));
  const documented = ({ options }) => [
    ...flagsIn(options),
    ...rows
      .filter(({ usage }) => options.includes(`\`${usage.split(' ')[0]}\``))
      .flatMap(documented)
      .filter((flag) => flag !== '--scope'),
  ];
  const entry = (signature, flags) => [signature, [...new Set(flags)].sort()];
  const isOwn = (flag) => !['--root', '--session', '--json', '--help'].includes(flag);
  expect(
    rows.map((row) => entry(row.usage.replace(/^\S+/, row.alias ? `$&|${row.alias}` : '$&'), documented(row))).sort(),
  ).toEqual(
    commands.map(({ signature, flags }) => entry(signature.replace(' [options]', ''), flags.filter(isOwn))).sort(),
  );
});

test('every command line in the manual and the skill exists, with its flags', () => {
  const lines = PAGES.flatMap((page) => read(page).match(/(?<=^|`)session-continuity [a-z][^`\n#]*/gm) ?? []);
  expect(lines.length).toBeGreaterThan(40);
  for (const line of lines.filter((text) => !text.startsWith('session-continuity saves'))) {
    const command = commands.find(({ name }) => `${line} `.startsWith(`session-continuity ${name} `));
    expect(command?.flags, line).toEqual(expect.arrayContaining(flagsIn(line)));
  }
});

test('every setting is documented with its default, and every event with its fields', () => {
  for (const [key, value] of Object.entries(DEFAULT_SETTINGS))
    expect(read('docs/commands.md')).toContain(`| \`${key}\` | \`${JSON.stringify(value)}\` |`);
  for (const { shape } of SessionEvent.def.options) {
    const [, fields] = read('docs/formats.md')
      .split(`\n| \`${shape.type.def.values[0]}\` |`)[1]
      .match(/^([^|]*)/);
    expect(['at', 'row', 'type', ...(fields.match(/\w+/g) ?? [])].sort()).toEqual(Object.keys(shape).sort());
  }
});

test('every stored file is documented with its areas and its role', () => {
  for (const { name, areas, role } of STORED_FILES.filter(({ name }) => !name.startsWith('imported/sessions')))
    expect(read('docs/formats.md')).toContain(`| \`${name}\` | ${areas.join(', ')} | ${role} |`);
});

const anchorsOf = (page) =>
  read(page)
    .match(/(?<=^#+ ).*/gm)
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

test('every link leads to a file, and to a heading that it has', () => {
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)/g)].map(([, target, anchor]) => ({
      file: target ? join(dirname(page), target) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(10);
  const isBroken = ({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
});

test('the skill is short, has portable front matter, and names the words that people say', () => {
  const text = read('skills/session-continuity/SKILL.md');
  const { data } = matter(text);
  expect(text.split(/\s+/).length).toBeLessThan(500);
  expect(Object.keys(data)).toEqual(['name', 'description']);
  expect(data.description).toMatch(/^[^<>]{1,1024}$/);
  for (const words of ['continue previous session', 'checkpoint', 'handoff', '换会话继续', '上下文快满'])
    expect(data.description).toContain(words);
});
