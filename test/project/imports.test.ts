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

const PURE = /^src\/(?:session|briefing|selection|text)\//;

test('nothing in the core imports a door', () => {
  expect(edges(/^src\//, /^(?:hooks|scripts)\//)).toEqual([]);
});

test('only doors import operations', () => {
  expect(edges(/^src\/(?!operations\/)/, /^src\/operations\//)).toEqual([]);
});

test('doors reach the core only through operations, apart from wording and the tuning of Node', () => {
  const beyond = /^src\/(?!operations\/|text\/|errors\.ts|system\/(?:engine|bindings)\.ts)/;
  expect(edges(/^(?:hooks|scripts)\//, beyond).filter(({ isType }) => !isType)).toEqual([]);
});

test("only hosts/ knows a host's rows", () => {
  const formats = /^src\/hosts\/(?:content|[\w-]+\/(?:adapter|rows|tools|person|pressure))\.ts/;
  expect(edges(/^src\/(?!hosts\/)/, formats)).toEqual([]);
});

test('the fold and the briefing touch no disk, clock or process', () => {
  const impure = /^node:(?!path$)|^src\/(?:store|system|git|hosts|install|specs)\/|^src\/decisions\/(?!decision\.ts)/;
  expect(edges(PURE, impure).filter(({ isType }) => !isType)).toEqual([]);
  const worldly = /\bprocess\.(?:env|cwd|pid|argv)|Date\.now|new Date\(\)|Math\.random/;
  expect(sources.filter((file) => PURE.test(file) && worldly.test(textOf(file)))).toEqual([]);
});

test('nothing in the product can reach the network', () => {
  expect(edges(/./, /^node:(?:net|http|https|http2|dgram|dns|tls)$/)).toEqual([]);
  expect(sources.filter((file) => /\bfetch\(/.test(textOf(file)))).toEqual([]);
});
