import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Agent } from '../support/agent.ts';
import { viewOf } from '../support/page.ts';
import { ROOT } from '../support/sandbox.ts';
import { launchChromium } from './chromium.ts';
import { madeUpShop } from './shop.ts';

// Takes the README's picture, and renews its sample briefing. Run it with tsx, after a build.

const box = await madeUpShop();
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1320, height: 900 }, deviceScaleFactor: 1.5 });
await page.goto(pathToFileURL(viewOf(box).file).href);
await page.screenshot({ path: join(ROOT, 'docs/page.png') });
await browser.close();
const readme = join(ROOT, 'README.md');
const { briefing } = new Agent(box).start();
box.write(
  readme,
  box.read(readme).replace(/^# Session briefing\n[\s\S]*?(?=\n```)/m, () => briefing),
);
console.log(`The sample has ${briefing.length} characters.`);
rmSync(box.dir, { recursive: true });
