import { expect, test, vi } from 'vitest';
import { begin, nextBriefing } from '../support/agent.ts';
import { inProcess, Sandbox } from '../support/sandbox.ts';
import { doWork, FAILURE } from '../support/work.ts';

const HOUR = 3_600_000;
const OTHER_RULE = 'Never abbreviate the Welsh month names.';

/** A rollover, and a session beside it whose later work a new session gets unless that rollover is pending. */
async function rolledOver() {
  const box = new Sandbox();
  const other = begin(box);
  const source = doWork(begin(box)).stop();
  await source.scAwaited('rollover');
  source.reply('Handed off.').stop();
  const finishBoth = (): void => {
    source.exit();
    other.prompt(`Translate the footer. ${OTHER_RULE}`).edit('footer.html').reply('Half of it is done.').stop().exit();
  };
  return { box, source, finishBoth };
}

/** Whose work a session gets that starts `hours` from now and does nothing. */
function handedOver(box: Sandbox, hours = 0) {
  const { now } = Date;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + hours * HOUR);
  const briefing = nextBriefing(box);
  clock.mockRestore();
  return { rollover: briefing.includes(FAILURE), laterWork: briefing.includes(OTHER_RULE) };
}

// Only this process's clock is moved.
test.runIf(inProcess)('a rollover comes before later work for 24 hours, and then lapses', async () => {
  const { box, finishBoth } = await rolledOver();
  finishBoth();
  expect(handedOver(box, 23)).toEqual({ rollover: true, laterWork: false });
  expect(handedOver(box, 25)).toEqual({ rollover: false, laterWork: true });
});

test('a rollover lapses when its own session carries on editing', async () => {
  const { box, source, finishBoth } = await rolledOver();
  source.prompt('Never mind, do it here.').edit('src/rounding.ts').reply('The sign is kept now.').stop();
  finishBoth();
  expect(handedOver(box)).toEqual({ rollover: false, laterWork: true });
});

test('a rollover stands when its own session only talks on', async () => {
  const { box, source, finishBoth } = await rolledOver();
  source.prompt('Thanks.').reply('You are welcome.').stop();
  finishBoth();
  expect(handedOver(box)).toEqual({ rollover: true, laterWork: false });
});
