import { type Browser, chromium } from 'playwright-core';
import { findProgram } from '../../src/system/spawn.ts';
import { Sandbox } from '../support/sandbox.ts';

/** The system's Chromium, with a scratch home. Playwright's own flags keep it from calling out. */
export function launchChromium(): Promise<Browser> {
  const executablePath = findProgram(process.env.CHROMIUM ?? 'chromium');
  if (!executablePath) throw new Error('Install chromium, or name it in the variable CHROMIUM.');
  return chromium.launch({ executablePath, env: new Sandbox({ git: false }).env, args: ['--disable-quic'] });
}
