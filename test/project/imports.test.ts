import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox.ts';

const sources = fastGlob.sync('{src,hooks,scripts}/**/*.ts', { cwd: ROOT, ignore: ['scripts/build.ts'] });
const textOf = (file) => readFileSync(join(ROOT, file), 'utf8');

const imports = sources.flatMap((from) =>
  [...textOf(from).matchAll(/^(?:import|export) (type )?[^;]*?from '([^']+)';/gm)].map(([, type, name]) => ({
    from,
    to: name.startsWith('.') ? posix.join(posix.dirname(from), name) : name,
    isType: Boolean(type),
  })),
);

/** The imports of files that match `from` whose target matches `to`. */
function edges(from, to) {
  const theirs = imports.filter((edge) => from.test(edge.from));
  expect(theirs.length).toBeGreaterThan(0);
  return theirs.filter((edge) => to.test(edge.to));
}

/** These files, and all that they load when they run. */
function loadedBy(...files) {
  const found = new Set(files);
  for (const file of found) for (const edge of imports) if (edge.from === file && !edge.isType) found.add(edge.to);
  return [...found];
}

const ENTRY_POINTS = 'hooks|cli|mcp';

test('entry files only wire an entry point together', () => {
  expect(edges(/^src\//, /^(?:hooks|scripts)\//)).toEqual([]);
  expect(edges(/^(?:hooks|scripts)\//, new RegExp(`^src/(?!(?:${ENTRY_POINTS})/)`))).toEqual([]);
});

test.each([
  ['hooks', 'hooks'],
  ['cli', 'cli'],
  ['mcp', 'mcp|cli'],
  ['commands', `${ENTRY_POINTS}|commands`],
])('src/%s is imported only by %s', (layer, above) => {
  expect(edges(new RegExp(`^src/(?!(?:${above})/)`), new RegExp(`^src/${layer}/`))).toEqual([]);
});

test("a host's folder is reached through the registry, and its name is spelled nowhere else", () => {
  const outside = /^src\/(?!hosts\/(?:[\w-]+\/|registry\.ts))/;
  // `narrate` is defined as a call of the claude CLI.
  expect(edges(outside, /^src\/hosts\/[\w-]+\//).map(({ from }) => from)).toEqual(['src/commands/narrate.ts']);
  // A tri-party review's folder has a file for each of its three parties.
  const naming = sources.filter((file) => outside.test(file) && /'(?:claude|codex)'/.test(textOf(file)));
  expect(naming).toEqual(['src/handoff/review.ts']);
});

test("the product uses none of Node's private calls, and no V8 flag", () => {
  expect(sources.filter((file) => /process\.binding|node:v8|--no-opt\b|semi-space/.test(textOf(file)))).toEqual([]);
});

test('the fold and the briefing touch no disk, clock or process', () => {
  const loaded = loadedBy('src/work/fold.ts', 'src/briefing/render.ts');
  expect(loaded.length).toBeGreaterThan(20);
  expect(loaded.filter((name) => /^node:(?!path$)/.test(name))).toEqual([]);
  const worldly = /\bprocess\.(?:env|cwd|pid|argv|getBuiltinModule)|Date\.now|new Date\(\)|Math\.random/;
  expect(loaded.filter((file) => sources.includes(file) && worldly.test(textOf(file)))).toEqual([]);
});

test('a word overlap only ranks, links or chooses what to quote', () => {
  const users = edges(/./, /^src\/(?:text\/overlap|work\/telling-words)\.ts$/).map(({ from }) => from);
  const mayUse = /^src\/(?:search\/|work\/linking\.ts|handoff\/topic\.ts|.*compress|store\/migrations\/worded\.ts)/;
  expect(users.length).toBeGreaterThan(2);
  expect(users.filter((file) => !mayUse.test(file))).toEqual([]);
});

test('the product opens no connection of its own', () => {
  expect(edges(/./, /^node:(?:net|http|https|http2|dgram|dns|tls)$/)).toEqual([]);
  expect(sources.filter((file) => /\bfetch\(/.test(textOf(file)))).toEqual([]);
});
